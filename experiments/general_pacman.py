"""`auto` against the teachers in `pacman-general`."""

import agenda_sim as sim

from ._general import NO_GRAPH, SCRATCH, measure

THRESHOLD = 2_000
"""Below the scenario's own, which would take far longer to measure."""


def main() -> dict[str, str]:
    scenario = sim.load_scenario(
        "pacman-general", {"agenda.threshold": THRESHOLD, "evaluation.every_steps": 100_000}
    )
    return measure(scenario, 1, tuning_cap=1, finalists=2, others=[SCRATCH, NO_GRAPH])
