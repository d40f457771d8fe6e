"""What a search by simulation finds in the paper's pools, and how well Eq. 6 predicts transfer."""

import tempfile
from pathlib import Path

import agenda_sim as sim
from agenda_sim.analysis.compare.tables import speedup_text
from agenda_sim.analysis.optimize.optimize import optimize
from agenda_sim.analysis.optimize.transfer import rank_correlation

from ._results import table

SCENARIOS = "gridworld-paper", "blockdude-paper"
ROWS = (
    "Best sequence found",
    "Speed-up over scratch",
    "Steps of the search",
    "Runs that repay it",
    "Pairs of tasks measured",
    "Spearman's ρ of transfer potential and steps saved",
    "The same, with the source's own steps counted",
)


def main() -> dict[str, str]:
    return {"table": table(["", *SCENARIOS], zip(ROWS, *map(_column, SCENARIOS), strict=True))}


def _column(name: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        found = optimize(sim.load_scenario(name), Path(folder, "best.toml"), 10, 8, 100, None)
    correlations = (rank_correlation(found.transfer, each) for each in ("saving", "net_saving"))
    return [
        ", ".join(found.sources),
        speedup_text(found.check.arms["sequence"]),
        f"{found.cost.steps:,}",
        found.cost.runs_to_repay or "never",
        len(found.transfer),
        *("" if each is None else f"{each:+.2f}" for each in correlations),
    ]
