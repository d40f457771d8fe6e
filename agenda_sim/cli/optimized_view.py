"""What `optimize` found, for people."""

from ..analysis.optimize.optimize import Optimized
from ..analysis.optimize.transfer import rank_correlation
from ..analysis.text_table import TextTable
from .output import out

_PAIRS_SHOWN = 8


def show_optimized(found: Optimized) -> None:
    """Print the best sequence, its check, its cost, and the transfer between tasks."""
    cost = found.cost
    out.print(" → ".join([*found.sources, "target"]), style="bold")
    out.print(f"Written to {found.path}, and checked on fresh seeds:\n")
    out.print(found.check)
    out.print(
        f"\nThe search tried {cost.curricula:,} curricula in {cost.runs:,} runs: "
        f"{cost.steps:,} steps and {cost.seconds:.1f} s."
    )
    if cost.runs_to_repay is None:
        out.print("It is not known to save any steps, so it may never be repaid.")
    else:
        bound = "at most " * cost.repay_is_bound
        out.print(f"It is repaid after {bound}{cost.runs_to_repay:,} runs.")
    if found.transfer:
        _show_transfer(found)


def _show_transfer(found: Optimized) -> None:
    rows = [
        {
            "Source": pair.source,
            "Destination": pair.destination,
            "Potential": "–" if pair.potential is None else f"{pair.potential:.3g}",
            "Steps saved": f"{pair.saving:.0%}",
            "Source counted": f"{pair.net_saving:.0%}",
        }
        for pair in found.transfer[:_PAIRS_SHOWN]
    ]
    title = f"True transfer: the best of {len(found.transfer)} pairs"
    out.print()
    out.print(TextTable(title, rows, ["Source", "Destination"]))
    gross, net_of_cost = (rank_correlation(found.transfer, m) for m in ("saving", "net_saving"))
    if gross is not None and net_of_cost is not None:
        out.print(
            f"\nRank correlation of potential with steps saved: {gross:+.2f}; "
            f"with the source counted: {net_of_cost:+.2f}."
        )
