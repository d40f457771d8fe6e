"""`auto` against the teachers in `gridworld-general`."""

import agenda_sim as sim

from ._general import NO_GRAPH, measure


def main() -> dict[str, str]:
    scenario = sim.load_scenario("gridworld-general")
    return measure(scenario, 1, tuning_cap=1.5, finalists=1, others=[NO_GRAPH])
