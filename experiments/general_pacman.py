"""`auto` against the teachers in `pacman-general`."""

from ._general import measure


def main() -> dict[str, str]:
    return measure("pacman-general", tuning_seeds=1, tuning_cap=1, finalists=1, ablations=0)
