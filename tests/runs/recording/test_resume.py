import json
import shutil
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from small_runs import GRIDS, grids, only, stop_at, user, watch

from agenda_sim.engine.events import Bout
from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.errors import AgendaSimError
from agenda_sim.learning.td.learner import TDLearner
from agenda_sim.runs.recording.reader import Recording, load
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.recording.resume import resume
from agenda_sim.runs.runner import Run, run
from agenda_sim.scenario.scenario import load_scenario

pytestmark = pytest.mark.usefixtures("eager_checkpoints")


def examiner(agenda):
    """Its choices hang on its generator, its bouts and its evaluations."""
    while True:
        agenda.move(agenda.tasks[agenda.rng.integers(len(agenda.tasks))])
        bout = agenda.train(steps=300)
        if agenda.evaluate().mean_return > bout.returns[-1]:
            agenda.train(episodes=3, sources=[agenda.position])


def interrupt(folder, step, scenario, policy=None, callbacks=(), learner=None):
    Run(scenario, policy, learner=learner, callbacks=[*callbacks, stop_at(step)]).play(folder)


def verified(folder):
    """The digest of a recording whose files all agree with a replay."""
    replay = Replay(Recording(folder))
    digest = replay.play().digest
    replay.check_files()
    assert digest == load(folder).digest
    return digest


@pytest.mark.parametrize("step", [0, 1, 1_500, 5_999, 6_000])
@pytest.mark.parametrize("policy", ["search", "curriculum", examiner])
def test_an_interrupted_run_ends_as_if_it_had_not_been(folder, policy, step):
    scenario = grids(start="w4-h4")
    interrupt(folder, step, scenario, policy)
    resumed = resume(folder, policy if callable(policy) else None)
    assert resumed.digest == watch(scenario, policy)[0].digest == verified(folder)


def test_resuming_trains_only_from_the_last_checkpoint(folder):
    interrupt(folder, 4_050, grids())
    paced = []
    resume(folder, callbacks=[lambda session: paced.append(session.steps)])
    assert paced[0] == 4_050


def test_a_learner_that_does_not_itself_promise_exact_checkpoints_starts_over(folder):
    class Forgetful(TDLearner):
        def load(self, arrays, tasks):
            raise AssertionError

    interrupt(folder, 4_050, grids(), learner=Forgetful)
    with pytest.raises(AgendaSimError, match="learner given in Python"):
        resume(folder)
    assert resume(folder, learner=Forgetful).digest == watch(grids())[0].digest


def test_a_crash_between_any_two_writes_can_be_resumed(tmp_path, folder, monkeypatch):
    scenario, crashes = grids(budget_steps=600, bout_steps=250), []

    def crash(_):
        crashes.append(shutil.copytree(folder, tmp_path / str(len(crashes))))

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", crash)
        digest = run(scenario, out=folder).digest
    before_the_header, *crashes = crashes
    assert run(scenario, out=before_the_header).digest == digest
    assert len(crashes) > 15
    for crashed in crashes:
        if not (crashed / "result.json").exists():
            with (crashed / "events.jsonl").open("ab") as events:
                events.write(b'{"event":"bo')
        assert resume(crashed).digest == verified(crashed) == digest
        assert (crashed / "result.json").exists()


@pytest.mark.parametrize("step", [850, 1_300, 3_000])
def test_what_the_user_did_is_part_of_a_resumed_run(folder, step):
    turns = [(100, "epsilon", 0.3), (600, MANUAL_TASK, "w3-h3"), (800, MANUAL_TASK, None)]
    interrupt(folder, step, grids(), callbacks=[user(*turns)])
    assert resume(folder).digest == watch(grids(), callbacks=[user(*turns)])[0].digest


@pytest.mark.parametrize("budget", [1_000, 1_234])
@pytest.mark.parametrize("policy", ["search", "scratch", examiner])
def test_a_finished_run_extends_as_if_its_budget_had_been_raised_at_the_end(folder, policy, budget):
    scenario = grids(budget_steps=budget)
    first = run(scenario, policy, out=folder).total_steps
    second = resume(folder, policy, 2_000).total_steps
    extended = resume(folder, policy, 3_000)
    raises = user((first, "budget_steps", 2_000), (second, "budget_steps", 3_000))
    assert (
        extended.digest == watch(scenario, policy, callbacks=[raises])[0].digest == verified(folder)
    )
    assert extended.total_steps >= 3_000


def test_an_extended_run_of_scratch_learns_just_what_a_longer_one_does(folder, cli):
    run(grids(budget_steps=1_234), "scratch", out=folder)
    status, out, _ = cli("resume", folder, "--set", "agenda.budget_steps=6_000", "--json")
    assert (status, json.loads(out)["total_steps"]) == (0, 6_000)
    assert only(Bout, Recording(folder).events()) == only(Bout, watch(grids(), "scratch")[1])


def test_resuming_a_finished_run_changes_nothing(folder, recorded, contents):
    before = contents(folder)
    assert resume(folder).digest == recorded.digest
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("agenda", "setting", "message"),
    [
        ({}, "agenda.budget_steps=5000", "should be above 6,000 steps"),
        ({}, "agenda.budget_steps=lots", "budget_steps: should be a valid integer"),
        ({}, "learner.alpha=0.5", "can set only agenda.budget_steps"),
        ({"threshold": -9_000}, "agenda.budget_steps=9000", "it reached its threshold"),
    ],
)
def test_what_cannot_be_extended_is_refused(folder, cli, contents, agenda, setting, message):
    run(grids(**agenda), "scratch", out=folder)
    before = contents(folder)
    status, _, err = cli("resume", folder, "--set", setting)
    assert (status, contents(folder)) == (2, before)
    assert message in err


def test_another_policy_is_refused_with_nothing_lost(folder, recorded, contents):
    before = contents(folder)
    with pytest.raises(AgendaSimError, match=r"does not repeat itself(.|\n)*event 1 of"):
        resume(folder, "walk", 9_000)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "policy"),
    [("blockdude-paper", None), ("pacman-paper", None), ("arena-apple", None), (GRIDS, "auto")],
    ids=["rbf and traces", "linear", "frame skip", "auto"],
)
def test_every_game_and_value_function_resumes_in_mid_episode(folder, name, policy):
    scenario = load_scenario(name, {"agenda.budget_steps": 900})
    interrupt(folder, 650, scenario, policy)
    assert resume(folder).digest == run(scenario, policy).digest == verified(folder)


def inventor(agenda):
    while True:
        made = [agenda.add_task(width=int(agenda.rng.integers(3, 30))) for _ in range(2)]
        agenda.train(mix=dict.fromkeys([*made, agenda.add_task(map="S.T")], 1.0), steps=450)


@pytest.mark.parametrize("step", [1, 1_234, 3_000])
def test_a_run_with_added_tasks_mixes_targets_and_tests_resumes(folder, step):
    table = {key: value for key, value in GRIDS.items() if key != "target"} | {
        "targets": [{"name": "a", **GRIDS["target"]}, {"name": "b", "width": 6}],
        "pool": {"width": {"min": 4, "max": 9}},
        "tests": [{"name": "tall", "height": 8, "layout_seed": {"min": 5, "max": 7}}],
    }
    scenario = load_scenario(table, {"agenda.budget_steps": 3_000})
    interrupt(folder, step, scenario, inventor)
    whole = run(scenario, inventor)
    assert resume(folder, inventor).full_digest == whole.full_digest
    assert verified(folder) == whole.digest
    loaded = load(folder)
    assert (loaded.tested, loaded.tasks, loaded.scenario.space) == (
        whole.tested,
        whole.tasks,
        scenario.space,
    )


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(data=st.data(), forged=st.booleans())
def test_any_change_to_a_checkpoint_gives_an_error_or_a_sound_run(tmp_path_factory, data, forged):
    folder = tmp_path_factory.mktemp("edited")
    scenario = grids(budget_steps=900).overridden({"learner.lambda": 0.5})
    interrupt(folder, 650, scenario)
    checkpoint, path = Recording(folder).checkpoint, folder / "checkpoint.npz"
    arrays = {**checkpoint.knowledge, "tally": checkpoint.tally}
    name = data.draw(st.sampled_from([name for name in arrays if arrays[name].size]))
    octets = arrays[name].reshape(-1).view(np.uint8)
    octets[data.draw(st.integers(0, len(octets) - 1))] ^= data.draw(st.integers(1, 255))
    with np.load(path) as stored:
        edited = {**stored, name if name == "tally" else f"learner/{name}": arrays[name]}
    with path.open("wb") as file:
        checkpoint.write(file) if forged else np.savez(file, **edited)

    if forged:  # with a checksum that fits, only sense can be checked
        with suppress(AgendaSimError):
            assert resume(folder).total_steps == 900
    else:
        with pytest.raises(AgendaSimError, match="arrays have changed"):
            resume(folder)
