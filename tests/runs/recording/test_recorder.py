import json

import pandas as pd
import pytest
from small_runs import GRIDS, grids, stop_at, user, watch

from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.errors import AgendaSimError
from agenda_sim.learning.td.learner import TDLearner
from agenda_sim.runs.recording.reader import Recording, load
from agenda_sim.runs.recording.recorder import Recorder
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.recording.resume import resume
from agenda_sim.runs.runner import Run, run


def test_recording_does_not_change_a_run(eager_checkpoints, recorded):
    assert recorded.digest == watch(grids())[0].digest


def test_pandas_reads_the_events(folder, recorded):
    events = pd.read_json(folder / "events.jsonl", lines=True)
    assert events[events.event == "bout"].steps.tolist() == [500] * 12


def test_the_header_holds_the_seed_the_versions_and_every_default(folder):
    run(GRIDS, seed=42, out=folder)
    header = json.loads((folder / "recording.json").read_text())
    assert (header["format"], header["seed"], header["policy"]) == (2, 42, "search")
    assert header["scenario"]["learner"]["gamma"] == 0.99
    assert {"agenda-sim", "numpy", "numba", "python"} <= header["versions"].keys()


def test_out_never_overwrites_a_recording(folder, recorded, contents):
    before = contents(folder)
    with pytest.raises(AgendaSimError, match="already holds a recording"):
        run(grids(), seed=2, out=folder)
    assert contents(folder) == before


def test_out_leaves_other_files_and_folders_alone(tmp_path, contents):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(AgendaSimError, match="is not empty"):
        run(grids(), out=tmp_path)
    with pytest.raises(AgendaSimError, match="cannot make the folder"):
        run(grids(), out=tmp_path / "thesis.tex")
    with pytest.raises(AgendaSimError, match="not a recording"):
        resume(tmp_path)
    assert contents(tmp_path) == {"thesis.tex": b"mine"}


def test_a_mistake_in_the_scenario_leaves_no_folder(folder):
    with pytest.raises(AgendaSimError, match="unknown policy"):
        run(grids(), "serach", out=folder)
    assert not folder.exists()


def test_a_recording_has_one_writer_but_may_be_read_meanwhile(folder, eager_checkpoints):
    read = []

    def rival(session):
        if session.steps == 3_000:
            with pytest.raises(AgendaSimError, match="another process is writing"):
                resume(folder)
            read.append(load(folder).total_steps)

    Run(grids(), callbacks=[rival]).play(folder)
    assert 2_800 <= read[0] <= 3_000


def test_a_watched_run_can_be_saved_at_any_moment_with_what_the_user_did(tmp_path):
    turns = [(700, "epsilon", 0.5), (900, MANUAL_TASK, "w3-h3"), (1_300, MANUAL_TASK, None)]

    def save(session):
        if session.steps in (1_100, 2_000) and not (tmp_path / str(session.steps)).exists():
            recorder.save(tmp_path / str(session.steps))

    live = Run(grids(), callbacks=[user(*turns), save])
    with Recorder.start(live) as recorder:
        digest = live.play().digest
        recorder.save(tmp_path / "end")
        with pytest.raises(AgendaSimError, match="already holds"):
            recorder.save(tmp_path / "1100")

    assert Replay(Recording(tmp_path / "end")).play().digest == digest
    assert resume(tmp_path / "2000").digest == digest
    handed_back = user(*turns[:2], (1_100, MANUAL_TASK, None))
    assert resume(tmp_path / "1100").digest == watch(grids(), callbacks=[handed_back])[0].digest


def test_a_run_that_was_stopped_can_still_be_saved(folder):
    live = Run(grids(), callbacks=[stop_at(1_234)])
    with Recorder.start(live) as recorder:
        live.play()
        recorder.save(folder)
    assert resume(folder).digest == watch(grids())[0].digest


def test_what_a_learner_saves_is_never_pickled(folder):
    class Hoarder(TDLearner):
        def save(self):
            return {"values": {"a": 1}}

    with pytest.raises(AgendaSimError, match="plain arrays; 'values' is not one"):
        run(grids(), learner=Hoarder, out=folder)
