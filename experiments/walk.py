"""`walk` against scratch and a random walk, in the three `agenda` scenarios."""

import agenda_sim as sim

from ._results import arms_table, folder

SEEDS = {"gridworld": 100, "blockdude": 100, "pacman": 30}


def main() -> dict[str, str]:
    arms: list[sim.Arm | str] = ["walk", sim.Arm("walk", "random walk", {"agenda.epsilon": 1})]
    return {
        domain: arms_table(
            sim.compare(f"{domain}-agenda", arms, seeds, out=folder(f"walk-{domain}"))
        )
        for domain, seeds in SEEDS.items()
    }
