"""A comparison as CSV for a spreadsheet, and as a LaTeX table. Users' names stay text in both."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..compare import tables
from ..compare.findings import Findings
from ..compare.notes import notes
from ..dataframes import arm_rows, run_rows

_FORMULA_STARTS = "=", "+", "-", "@"
_LETTERS_UNWRAPPED = 18
"""A longer column of words is wrapped, so that the table stays within the page."""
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


def summary_csv(found: Findings) -> str:
    """The figures of each arm, in CSV."""
    return _csv(list(arm_rows(found)))


def runs_csv(found: Findings) -> str:
    """The figures of each run, in CSV."""
    return _csv(list(run_rows(found)))


def latex_table(found: Findings) -> str:
    """The main table in LaTeX, with its notes as the caption."""
    title, rows, words = next(tables.tables(found))
    header, *body = (
        "    " + " & ".join(_cell(text, name in words) for name, text in row.items()) + r" \\"
        for row in ({name: name for name in rows[0]}, *rows)
    )
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]}
    wrapped = {name for name in words if widths.get(name, 0) > _LETTERS_UNWRAPPED}
    kinds = dict.fromkeys(words, "l") | dict.fromkeys(wrapped, r"p{0.2\linewidth}")
    columns = "".join(kinds.get(name, "r") for name in widths)
    letters = sum(_LETTERS_UNWRAPPED if name in wrapped else widths[name] for name in widths)
    size = r"\small" if letters <= 68 else r"\footnotesize" if letters <= 75 else r"\scriptsize"
    caption = " ".join([f"{title}: {tables.heading(found)}.", *notes(found, with_errors=False)])
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{caption.translate(_LATEX)}}}",
        rf"  \smallskip{size}\setlength{{\tabcolsep}}{{4pt}}",
        rf"  \begin{{tabular}}{{{columns}}}",
        *(r"    \toprule", header, r"    \midrule", *body, r"    \bottomrule"),
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cell(text: str, is_words: bool) -> str:
    escaped = text.translate(_LATEX)
    return escaped if is_words else re.sub(r"-(?=\d)", "$-$", escaped)


def _csv(rows: Sequence[Mapping[str, Any]]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.writer(text := io.StringIO())
    writer.writerow(names)
    writer.writerows([_not_a_formula(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def _not_a_formula(value: Any) -> Any:
    risky = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if risky else value
