"""What a `Result` gives in a notebook: a table, a figure and data frames."""

from typing import TYPE_CHECKING, Any

from ..runs.result import Result
from . import run_summary
from .compare.findings import Findings
from .compare.outcome import CriticalPath
from .dataframes import of_result as to_dataframe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["plot", "to_dataframe", "to_html"]


def plot(result: Result, kind: str | None, style: Any) -> "Figure":
    """The figure of `Result.plot`."""
    from .report import charts  # Matplotlib is slow to import

    return charts.plot(Findings.of_run(result, CriticalPath()), kind, None, style)


def to_html(result: Result) -> str:
    """The summary of a run in HTML."""
    from .report.html import tables_html

    parts = [run_summary.ending(result), *run_summary.details(result)]
    return tables_html(run_summary.heading(result), parts)
