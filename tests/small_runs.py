"""Scenarios that run in milliseconds, and callbacks that stand in for a user."""

from agenda_sim.runs.runner import Run
from agenda_sim.scenario.scenario import load_scenario

GRIDS = {
    "domain": "gridworld",
    "target": {"width": 5, "height": 5, "pits": 2, "fires": 0},
    "pool": {"width": [3, 4, 5], "height": [3, 4]},
    "agenda": {"policy": "search", "budget_steps": 6_000, "bout_steps": 500},
}


def grids(**agenda):
    return load_scenario(GRIDS, {"agenda": agenda})


def watch(scenario, policy=None, seed=None, callbacks=()):
    """The result of a run, and its events."""
    seen = []
    return Run(scenario, policy, seed, listeners=[seen.append], callbacks=callbacks).play(), seen


def only(kind, seen):
    return [event for event in seen if isinstance(event, kind)]


def user(*interventions):
    """A callback that makes each (step, setting, value) at its step."""
    waiting = list(interventions)

    def pace(session):
        while waiting and waiting[0][0] <= session.steps:
            session.intervene(*waiting.pop(0)[1:])
        return waiting[0][0] - session.steps if waiting else None

    return pace


def stop_at(step):
    def pace(session):
        if session.steps >= step:
            session.stop_request.set()
        return step - session.steps

    return pace
