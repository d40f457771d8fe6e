"""`walk` against scratch and a random walk, in the three `agenda` scenarios."""

import agenda_sim as sim

SEEDS = {"gridworld": 100, "blockdude": 100, "pacman": 30}


def main() -> None:
    at_random = sim.Arm("walk", "random walk", {"agenda.epsilon": 1})
    for domain, seeds in SEEDS.items():
        print(sim.compare(f"{domain}-agenda", ["walk", at_random], seeds))
