import json
import shutil
from contextlib import suppress
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_runs import grids, stop_at

from agenda_sim.errors import AgendaSimError
from agenda_sim.runs.recording.reader import Recording, load
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.runner import Run, run
from agenda_sim.scenario.scenario import load_scenario

FORMAT_1 = Path(__file__).with_name("format-1")
"""Never make it anew: every later release must open it."""
FILES = ["recording.json", "layouts.json", "events.jsonl", "checkpoint.npz", "result.json"]
MAZE = "S.P.\n.P..\n...T"
"""Five steps from start to treasure: 4 × −1 + 200."""


def play(agent):
    (observation, _), earned, over = agent.env.reset(seed=0), 0, False
    while not over:
        observation, reward, terminated, truncated, _ = agent.env.step(agent.act(observation))
        earned, over = earned + reward, terminated or truncated
    return earned


def test_loading_gives_the_result_of_the_run(folder, recorded):
    loaded = load(folder)
    assert loaded.to_json() == recorded.to_json()
    np.testing.assert_array_equal(loaded.training_curve, recorded.training_curve)
    assert loaded.training_curve.steps[-1] == 6_000


def test_the_trained_agent_plays_the_best_route_in_gymnasium(folder):
    table = {"domain": "gridworld", "target": {"map": MAZE}, "agenda": {"threshold": "optimal"}}
    assert play(run(table, out=folder).agent()) == 196
    assert play(load(folder).agent()) == 196
    assert play(load(folder).agent(gymnasium.make("agenda_domains:Gridworld-v0", map=MAZE))) == 196


def test_a_run_stopped_before_any_checkpoint_has_curves_but_no_agent(folder):
    Run(grids(), callbacks=[stop_at(300)]).play(folder)
    assert load(folder).total_steps == 300
    with pytest.raises(AgendaSimError, match="before its first checkpoint"):
        load(folder).agent()


def test_a_recording_in_the_first_format_opens_and_replays(cli):
    result, written = load(FORMAT_1), json.loads((FORMAT_1 / "result.json").read_text())
    for key in ("total_steps", "reached", "walk", "digest", "tasks"):
        assert result.to_json()[key] == written[key]
    assert play(result.agent()) == written["threshold"]
    assert cli("replay", FORMAT_1)[0] == 0


@pytest.mark.parametrize("name", ["gridworld", "blockdude"])
def test_a_recording_outlives_changes_to_how_tasks_are_made(folder, monkeypatch, name):
    scenario = load_scenario(f"{name}-agenda", {"agenda.budget_steps": 2_000})
    recorded = run(scenario, out=folder)
    monkeypatch.delattr(f"agenda_domains.{name}.layout.lay_out")
    monkeypatch.setattr(type(scenario.domain), "simplify", lambda *_: ())
    monkeypatch.delattr("agenda_sim.tasks.solver.optimal_return")
    recording = Recording(folder)
    kept = [(task.name, task.derived) for task in recording.scenario.tasks]
    assert kept == [(task.name, task is not scenario.target) for task in scenario.tasks]
    assert Replay(recording).play().digest == recorded.digest


def test_a_large_pool_keeps_the_layouts_of_the_tasks_played(folder):
    sides = list(range(4, 16))
    scenario = grids(budget_steps=1_500).overridden({"pool": {"width": sides, "height": sides}})
    played = {name for name, task in run(scenario, out=folder).tasks.items() if task.steps}
    assert Recording(folder).layouts.keys() == played


def test_a_recording_opens_after_git_has_given_it_windows_line_ends(folder, recorded):
    for path in folder.glob("*.json*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load(folder).digest == recorded.digest


def test_a_newer_format_is_said_to_be_one(folder, recorded, cli):
    (folder / "recording.json").write_text('{"format": 3, "unheard_of": true}')
    status, _, err = cli("replay", folder)
    assert status == 2
    assert "newer format (3)" in err


@pytest.mark.parametrize("command", ["replay", "resume"])
@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_is_said_to_be_damaged(folder, recorded, cli, name, command):
    (folder / name).write_bytes((folder / name).read_bytes()[:-700].rstrip(b"}\n") or b"{")
    status, _, err = cli(command, folder)
    assert status == 2
    assert f"damaged: {folder / name}" in err


@pytest.mark.parametrize("name", FILES[1:4])
def test_a_missing_file_is_said_to_be_damage(folder, recorded, name):
    (folder / name).unlink()
    with pytest.raises(AgendaSimError, match="damaged"):
        load(folder)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("recording.json", '"alpha": 0.1', '"alpha": 0.2'),
        ("layouts.json", "P", "."),
        ("events.jsonl", '"steps":500,', '"steps":400,'),
        ("events.jsonl", '"why":"budget"', '"why":"policy"'),
    ],
)
def test_an_edit_is_noticed_on_loading(folder, recorded, name, old, new):
    (folder / name).write_text((folder / name).read_text().replace(old, new, 1))
    with pytest.raises(AgendaSimError, match=r"damaged.*changed since the run"):
        load(folder)


def opens_or_is_refused(tmp_path_factory, name, content):
    folder = shutil.copytree(FORMAT_1, tmp_path_factory.mktemp("fuzz") / "run")
    (folder / name).write_bytes(content)
    with suppress(AgendaSimError):
        agent = load(folder).agent()
        assert agent.act(agent.env.reset()[0]) in range(4)
    with suppress(AgendaSimError):
        assert Replay(Recording(folder)).play().total_steps >= 0


@given(st.sampled_from(FILES), st.data())
def test_any_bytes_in_any_file_give_a_result_or_the_products_error(tmp_path_factory, name, data):
    content = (FORMAT_1 / name).read_bytes()
    start = data.draw(st.integers(0, len(content)))
    end = data.draw(st.integers(start, start + 4) | st.just(len(content)))
    junk = data.draw(st.binary(max_size=4) | st.text().map(str.encode))
    opens_or_is_refused(tmp_path_factory, name, content[:start] + junk + content[end:])


VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 3, 10**30, 0.5, 1e308, "", "target", "wheel", "\x1b[2J"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=2,
)


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 40)):
            yield value, key
            yield from places(value[key])


@settings(max_examples=100)
@given(st.sampled_from(FILES[:3]), st.randoms(), VALUES)
def test_any_value_in_any_place_gives_a_result_or_the_products_error(
    tmp_path_factory, name, rng, value
):
    text = (FORMAT_1 / name).read_text()
    documents = [json.loads(t) for t in (text.splitlines() if name == "events.jsonl" else [text])]
    holder, key = rng.choice(list(places(documents)))
    holder[key] = value
    content = "".join(json.dumps(document) + "\n" for document in documents)
    opens_or_is_refused(tmp_path_factory, name, content.encode())
