"""`auto` against the teachers in `pacman-general`."""

import agenda_sim as sim

from ._general import SCRATCH, measure

THRESHOLD = 1_000
"""Below the scenario's own, which would take five times as long to measure."""


def main() -> dict[str, str]:
    scenario = sim.load_scenario("pacman-general", {"agenda.threshold": THRESHOLD})
    return measure(scenario, 1, tuning_cap=1, finalists=1, others=[SCRATCH])
