"""`auto` against the teachers in `gridworld-general`."""

import agenda_sim as sim

from ._general import NO_GRAPH, SCRATCH, measure


def main() -> dict[str, str]:
    scenario = sim.load_scenario("gridworld-general")
    return measure(scenario, 2, tuning_cap=1.5, finalists=3, others=[SCRATCH, NO_GRAPH])
