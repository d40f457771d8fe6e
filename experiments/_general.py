"""`auto` against the teachers, and without its parts, in one of the `general` scenarios."""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import product

import agenda_sim as sim
from agenda_sim.analysis.compare.summary import summarise
from agenda_sim.analysis.compare.tables import speedup_text
from agenda_sim.policies._frontier import Frontier
from agenda_sim.policies._walker import walker

from ._results import folder, table

SEEDS, FIRST_SEED = 10, 2_000
"""Seeds from 1,000 were seen before `auto` had its present design."""
TEACHER_CAP = 4
"""A teacher's run ends at so many times the mean steps of `auto`."""
GRIDS: dict[str, dict[str, list[float]]] = {
    "adr": {"boundary_episodes": [3, 10], "widen_at": [0.4, 0.7]},
    "alp-gmm": {"fit_episodes": [100, 250], "random_share": [0.05, 0.2]},
    "plr": {"replay_share": [0.5, 0.9], "temperature": [0.1, 0.3]},
    "accel": {"replay_share": [0.8, 0.95], "edit_share": [0.5, 1.0]},
    "learnability": {"random_share": [0.2, 0.5], "best_levels": [8, 32]},
    "learning-progress": {"random_share": [0.1, 0.5], "rate": [0.1, 0.3]},
    "tscl": {"random_share": [0.1, 0.3], "window": [5, 10]},
}
"""Four settings of each teacher's own. One of the four is its default."""


class RandomEdges(Frontier):
    """Winning a task opens as many tasks as before, but from anywhere in the space."""

    def neighbours(self, task: sim.Task) -> list[sim.Task]:
        agenda, found = self._agenda, []
        for point in agenda.rng.random((len(super().neighbours(task)), len(agenda.space.axes))):
            with suppress(sim.ImpossibleTask):
                found.append(agenda.add_task(None, None, **agenda.space.features_at(point)))
        return found


class OnlySometimesWon(Frontier):
    """No share of training is kept for the smallest tasks that are seldom won."""

    next_share = 0.0


class AnySize(Frontier):
    """Tasks larger than the target count as much as the others."""

    larger_weight = 1.0


def _with(kind: type[Frontier]) -> Callable[[sim.Agenda], None]:
    return lambda agenda: walker(agenda, kind(agenda))


SCRATCH = sim.Arm("scratch", "scratch")
NO_GRAPH = sim.Arm(_with(RandomEdges), "`auto` with random edges")
ABLATIONS = [
    NO_GRAPH,
    sim.Arm(_with(OnlySometimesWon), "`auto` with no share for small tasks that are seldom won"),
    sim.Arm(_with(AnySize), "`auto` not preferring tasks smaller than the target"),
]


def measure(
    scenario: sim.Scenario,
    tuning_seeds: int,
    tuning_cap: float,
    finalists: int,
    others: list[sim.Arm],
) -> dict[str, str]:
    """The tables for `scenario`: ADR, the `finalists` that tuned best, and the `others`.

    A run of tuning ends at `tuning_cap` times the mean steps of `auto` on tuning seeds.
    """
    scenario, name = scenario.overridden({"tests": []}), scenario.name
    practice = sim.compare(scenario, [], 2, first_seed=0, baseline="auto", out=folder(f"{name}-0"))
    ranked = _tuned(_capped(scenario, practice, tuning_cap), tuning_seeds)
    rivals = [
        arm for rank, (arm, _) in enumerate(ranked) if rank < finalists or arm.policy == "adr"
    ]

    auto = _measured(scenario, sim.Arm("auto", "auto"))
    capped = _capped(scenario, auto, TEACHER_CAP)
    own = auto.arms["auto"]
    rows = [["`auto`", f"{own.mean_steps:,.0f}", f"{SEEDS - (own.reached or 0)} of {SEEDS}", ""]]
    leads = []
    for arm in [*rivals, *others]:
        found = _measured(capped, arm)
        ours, theirs = auto.outcomes[name]["auto"], found.outcomes[name][arm.name]
        other = found.arms[arm.name]
        lead = speedup_text(summarise([ours], [theirs], arm.name, "mean_steps"))
        missed = f"{SEEDS - (other.reached or 0)} of {SEEDS}"
        rows.append([arm.name, f"{other.mean_steps:,.0f}", missed, lead])
        leads.append((other.mean_steps, f"`{name}`: {lead}, against `{arm.policy}`."))
    return {
        "measured": table(["Arm", "Steps", "Missed", "Speed-up of `auto` over it"], rows),
        "tuning": table(
            ["Teacher, at its best setting", "Steps", "Won at the end", "Last return"],
            [row for _, row in ranked],
        ),
        "headline": min(leads[: len(rivals)])[1],
    }


def _measured(scenario: sim.Scenario, arm: sim.Arm) -> sim.Comparison:
    out = folder(f"{scenario.name}-{arm.name}")
    return sim.compare(scenario, [], SEEDS, first_seed=FIRST_SEED, baseline=arm, out=out)


def _capped(scenario: sim.Scenario, auto: sim.Comparison, times: float) -> sim.Scenario:
    steps = min(math.ceil(times * auto.arms["auto"].mean_steps), scenario.file.agenda.budget_steps)
    return scenario.overridden({"agenda.budget_steps": steps})


def _tuned(scenario: sim.Scenario, seeds: int) -> list[tuple[sim.Arm, list[str]]]:
    """Each teacher at its best setting, with a row of its figures, best first."""
    groups = [[sim.Arm("uniform", "uniform")]]
    for teacher, grid in GRIDS.items():
        settings = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
        groups.append([_arm(teacher, each) for each in settings])
    arms, out = [arm for group in groups for arm in group], folder(f"{scenario.name}-tuning")
    found = sim.compare(scenario, arms, seeds, first_seed=0, baseline=arms[0], out=out).arms

    def badness(arm: sim.Arm) -> tuple[float, ...]:
        """Among arms that all missed, the one that came closest is best."""
        each = found[arm.name]
        return each.mean_steps, -(each.final_success or 0), -(each.final_return or 0)

    best = sorted((min(group, key=badness) for group in groups), key=badness)
    return [
        (
            arm,
            [
                arm.name,
                f"{found[arm.name].mean_steps:,.0f}",
                f"{found[arm.name].final_success or 0:.0%}",
                f"{found[arm.name].final_return or 0:,.2f}",
            ],
        )
        for arm in best
    ]


def _arm(teacher: str, options: dict[str, float]) -> sim.Arm:
    name = ", ".join([teacher, *(f"{key} {value}" for key, value in options.items())])
    return sim.Arm(teacher, name, {f"agenda.options.{key}": each for key, each in options.items()})
