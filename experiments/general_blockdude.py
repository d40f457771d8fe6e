"""`auto` against the teachers in `blockdude-general`."""

import agenda_sim as sim

from ._general import ABLATIONS, SCRATCH, measure


def main() -> dict[str, str]:
    scenario = sim.load_scenario("blockdude-general")
    return measure(scenario, 2, tuning_cap=4, finalists=8, others=[SCRATCH, *ABLATIONS])
