"""A comparison as CSV for a spreadsheet, and as a LaTeX table. Users' names stay text in both."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Mapping
from typing import Any

from ..compare import tables
from ..compare.comparison import Comparison
from ..compare.notes import notes

_FORMULA_STARTS = "=", "+", "-", "@"
_NOT_FIGURES = "cell", "curve", "training", "tasks", "tests", "targets"
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # or a row that starts with one would be an argument of \\
        "*": "{*}",
        "×": r"$\times$",
        "·": r"$\cdot$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "∞": r"$\infty$",
        "–": "--",
        "\n": " ",
    }
)


def summary_csv(comparison: Comparison) -> str:
    """A row for each arm on each scenario, and with no scenario, over all of several."""
    groups = list(comparison.scenarios.items())
    groups += [("", comparison.arms)] * (len(groups) > 1)
    return _csv(
        {"scenario": scenario, "arm": arm, **_split_intervals(dataclasses.asdict(summary))}
        for scenario, arms in groups
        for arm, summary in arms.items()
    )


def runs_csv(comparison: Comparison) -> str:
    return _csv(
        {"scenario": scenario, "arm": arm}
        | {
            field: getattr(run, field)
            for field in run.__struct_fields__
            if field not in _NOT_FIGURES
        }
        for scenario, arms in comparison.outcomes.items()
        for arm, runs in arms.items()
        for run in runs
    )


def latex_table(comparison: Comparison) -> str:
    title, rows, words = next(tables.tables(comparison))
    header, *body = (
        "    " + " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"
        for cells in (rows[0], *(row.values() for row in rows))
    )
    columns = "".join("l" if name in words else "r" for name in rows[0])
    caption = " ".join([f"{title}: {tables.heading(comparison)}.", *notes(comparison)])
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{caption.translate(_LATEX)}}}",
        rf"  \begin{{tabular}}{{{columns}}}",
        *(r"    \toprule", header, r"    \midrule", *body, r"    \bottomrule"),
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _split_intervals(row: Mapping[str, Any]) -> dict[str, Any]:
    flat = {}
    for name, value in row.items():
        if name.endswith("ci"):
            flat[f"{name}_low"], flat[f"{name}_high"] = value or (None, None)
        else:
            flat[name] = value
    return flat


def _csv(rows: Iterable[Mapping[str, Any]]) -> str:
    writer = csv.writer(text := io.StringIO())
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(map(_not_a_formula, row.values()))
    return text.getvalue()


def _not_a_formula(value: Any) -> Any:
    risky = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if risky else value
