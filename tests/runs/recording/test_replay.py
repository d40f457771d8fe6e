import json

import pytest
from small_runs import grids, stop_at, user

from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.runs.recording.reader import Recording
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.runner import Run, run

POLICY = """
def mine(agenda):
    agenda.explain("small first", {"w3-h3": 1})
    agenda.move("w3-h3")
    agenda.train(mastered=2)
    agenda.evaluate("target", episodes=2)
    agenda.move("target")
    agenda.train(sources=["w3-h3"], episodes=30)
"""


def edit_event(folder, kind, **changes):
    """Change the third event of that kind, and give its line number."""
    path = folder / "events.jsonl"
    events = [json.loads(line) for line in path.read_text().splitlines()]
    index = [i for i, event in enumerate(events) if event["event"] == kind][2]
    events[index] |= changes
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return index + 1


def test_a_recording_replays_without_its_policy_file(tmp_path, folder, cli):
    (policy := tmp_path / "mine.py").write_text(POLICY)
    recorded = run(grids(), f"{policy}:mine", out=folder)
    policy.unlink()
    status, out, _ = cli("replay", folder, "--json")
    assert (status, json.loads(out)["agrees"]) == (0, True)
    assert json.loads(out)["digest"] == recorded.digest


@pytest.mark.parametrize(
    ("kind", "changes"),
    [("bout", {"episodes": 1}), ("point", {"mean_return": 0.5}), ("moved", {"cost": 9.0})],
)
def test_the_first_event_that_differs_is_named(folder, recorded, cli, kind, changes):
    number = edit_event(folder, kind, **changes)
    status, out, err = cli("replay", folder, "--json")
    assert (status, json.loads(out)["first_difference"]) == (1, number)
    ((field, value),) = changes.items()
    assert f"event {number} of events.jsonl" in err
    assert f"{kind}.{field}: recorded {value}" in err


@pytest.mark.parametrize("rules", [{"steps": 499}, {"steps": -1}, {"colour": 3}])
def test_a_changed_decision_does_not_agree(folder, recorded, cli, rules):
    edit_event(folder, "began", rules=rules)
    assert cli("replay", folder)[0] == 1


def test_another_seed_does_not_agree_and_other_versions_are_pointed_out(folder, recorded, cli):
    header = json.loads((folder / "recording.json").read_text())
    header |= {"seed": 2, "versions": {"numpy": "0.9"}}
    (folder / "recording.json").write_text(json.dumps(header))
    status, _, err = cli("replay", folder)
    assert status == 1
    assert "recorded with numpy 0.9" in err


def test_weights_that_the_run_did_not_learn_are_found_out(folder, recorded, cli):
    checkpoint = Recording(folder).checkpoint
    checkpoint.knowledge["weights"] += 1
    with (folder / "checkpoint.npz").open("wb") as file:
        checkpoint.write(file)
    status, _, err = cli("replay", folder)
    assert status == 2
    assert "not what the run learned" in err


def test_interventions_are_repeated_at_their_steps_however_the_replay_is_sliced(folder):
    turns = user(
        (0, "switch_cost", 0.5),
        (333, MANUAL_TASK, "w3-h3"),
        (333, MANUAL_TASK, "w4-h3"),
        (500, "epsilon", 0),
        (777, MANUAL_TASK, None),
        (5_950, MANUAL_TASK, "target"),
    )
    recorded = Run(grids(), callbacks=[turns]).play(folder)
    assert Replay(Recording(folder), callbacks=[lambda _: 37]).play().digest == recorded.digest


def test_an_unfinished_recording_replays_as_far_as_it_goes(folder):
    stopped = Run(grids(), callbacks=[stop_at(2_222)])
    stopped.play(folder)
    replayed = Replay(Recording(folder)).play()
    assert (replayed.digest, replayed.ending) == (stopped.result.digest, None)


def test_a_recording_is_not_replayed_with_other_settings(folder, recorded, cli):
    status, _, err = cli("replay", folder, "--seed", 2)
    assert status == 2
    assert "replayed as it is" in err
