"""Held-out success in `blockdude-general`, when every arm spends its whole budget."""

import agenda_sim as sim
from agenda_sim.analysis.text_table import number

from ._general import FIRST_SEED
from ._results import folder, table

POLICIES = "auto", "adr", "alp-gmm", "plr"
SEEDS = 5


def main() -> dict[str, str]:
    scenario = sim.load_scenario("blockdude-general", {"agenda.success_rate": None})
    found = sim.compare(
        scenario, POLICIES, SEEDS, first_seed=FIRST_SEED, baseline="uniform", out=folder("held-out")
    )
    rows = [
        [
            f"`{name}`",
            *(number(test.success_rate, ".0%", test.success_ci) for test in arm.tests.values()),
        ]
        for name, arm in found.arms.items()
    ]
    return {"table": table(["Policy", *(f"`{test.name}`" for test in scenario.tests)], rows)}
