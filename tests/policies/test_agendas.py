"""The policies that make for a target: curriculum, sequence and walk. And each beats scratch."""

import statistics

import pytest

import agenda_sim as sim
from agenda_sim.engine import events
from agenda_sim.runs.runner import Run

ROWS = {
    "domain": "gridworld",
    "target": {"map": "S.....T"},
    "tasks": [
        {"name": "middle", "map": "S..T"},
        {"name": "larger", "map": "S........T"},
        {"name": "short", "map": "ST"},
    ],
    "agenda": {"budget_steps": 20_000, "epsilon": 0},
}


def began(policy, table=ROWS, seed=1, **overrides):
    seen = []
    Run(sim.load_scenario(table, overrides), policy, seed, listeners=[seen.append]).play()
    return [(event.task, event.sources) for event in seen if isinstance(event, events.Began)]


def test_curriculum_learns_each_task_after_its_sources_and_from_them_alone():
    edges = [["short", "middle"], ["middle", "target"], ["larger", "target"]]
    assert began("curriculum", curriculum={"edges": edges}) == [
        ("short", []),
        ("middle", ["short"]),
        ("larger", []),
        ("target", ["larger", "middle"]),
    ]


def test_sequence_carries_knowledge_down_its_list():
    order = began("sequence", agenda={"sequence": ["larger", "short"]})
    assert order == [("larger", None), ("short", None), ("target", None)]


def test_walk_takes_each_smaller_source_once_and_then_stays_on_the_target():
    tasks = [task for task, _ in began("walk")]
    assert tasks[:2] == ["short", "middle"]
    assert set(tasks[2:]) == {"target"}


@pytest.mark.parametrize(
    ("name", "policy", "speedup"),
    [
        ("gridworld-agenda", "walk", 2),
        ("blockdude-agenda", "walk", 2),
        ("gridworld-paper", "auto", 2),
        ("blockdude-paper", "auto", 2),
    ],
)
@pytest.mark.slow
def test_the_agenda_needs_fewer_steps_than_scratch(name, policy, speedup):
    scenario = sim.load_scenario(name)
    scratch, agenda = (
        statistics.mean(sim.run(scenario, arm, seed).total_steps for seed in range(1000, 1010))
        for arm in ("scratch", policy)
    )
    assert scratch > speedup * agenda


def test_a_files_own_keys_win_over_the_domains_settings_for_auto():
    own = {"learner": {"transfer": "mean"}, "sources": {"streak_episodes": 7}}
    alone = sim.load_scenario({"domain": "gridworld", **own}).for_policy("auto").file
    assert (alone.learner.transfer, alone.sources.streak_episodes) == ("mean", 7)

    pooled = sim.load_scenario(ROWS | own | {"derive": False}).for_policy("auto")
    assert not any(task.derived for task in pooled.tasks)
    assert pooled.file.sources.streak_episodes == 2  # that rule was written for the given pool
