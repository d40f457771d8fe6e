"""`auto` against the teachers in `gridworld-general`."""

from ._general import measure


def main() -> dict[str, str]:
    return measure("gridworld-general", tuning_seeds=1, tuning_cap=1, finalists=1, ablations=0)
