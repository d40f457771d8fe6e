"""`auto` against the teachers in `blockdude-general`."""

from ._general import measure


def main() -> dict[str, str]:
    return measure("blockdude-general", tuning_seeds=2, tuning_cap=4, finalists=3, ablations=3)
