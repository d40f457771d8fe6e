"""Writing a report beside the runs of a comparison, or beside a recording."""

import base64
import io
import warnings
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import jinja2
import matplotlib as mpl

from ...errors import AgendaSimError
from ...runs.recording.folder import HEADER as RECORDING
from ...runs.recording.reader import Recording
from ..compare import archive, tables
from ..compare.comparison import Comparison
from ..compare.findings import Design
from ..compare.journal import Journal
from ..compare.notes import notes
from ..compare.outcome import CriticalPath, outcome_of
from ..graph_export import graph_data
from . import curves, task_space
from .chart import STYLE, Chart
from .sheets import latex_table, runs_csv, summary_csv

PAGE = "report.html"


def write_report(folder: Path) -> list[Path]:
    """Write the page, then each table and figure, over those of an earlier report."""
    recorded = (folder / RECORDING).exists()
    comparison, graphs = _of_recording(folder) if recorded else archive.load(folder)
    contents = {
        "table.tex": latex_table(comparison).encode(),
        "summary.csv": summary_csv(comparison).encode(),
        "runs.csv": runs_csv(comparison).encode(),
    }
    shown = []
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such names
        for suffix, scenario, chart in _charts(comparison, graphs):
            name = f"{chart.name}{suffix}.pdf"
            contents[name] = _render(chart, "pdf")
            shown.append((scenario, chart, name, base64.b64encode(_render(chart, "svg")).decode()))

    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        heading=tables.heading(comparison),
        sheets=tables.tables(comparison),
        notes=notes(comparison),
        figures=shown,
        undrawn=len(comparison.outcomes) - len(graphs),
    )
    contents = {PAGE: page.encode(), **contents}
    try:
        for name, content in contents.items():
            (folder / name).unlink(missing_ok=True)  # never write through a link
            (folder / name).write_bytes(content)
    except OSError as error:
        raise AgendaSimError(f"cannot write the report in {folder}: {error.strerror}") from None
    return [folder / name for name in contents]


def _of_recording(folder: Path) -> tuple[Comparison, dict[str, archive.Graphs]]:
    """A recorded run, as a comparison of one arm on one seed."""
    recording, path = Recording(folder), CriticalPath()
    result = recording.result
    if result.ending is None:
        raise AgendaSimError(f"the run in {folder} has not ended; `resume` it first")
    for event in recording.events():
        path(event)
    outcome, scenario, arm = outcome_of(result, path, detailed=True), result.scenario, result.policy
    design = Design(result.seed, 1, {arm: arm}, {scenario.name: {arm: outcome.cell}}, {})
    return Comparison(design, Journal([outcome])), {
        scenario.name: archive.Graphs(graph_data(scenario))
    }


def _charts(
    comparison: Comparison, graphs: dict[str, archive.Graphs]
) -> Iterator[tuple[str, str, Chart]]:
    """Each chart, after the end of its file's name and the scenario that it is of, if several."""
    several = len(comparison.outcomes) > 1
    if several:
        yield "", "", curves.by_scenario(comparison)
    for number, name in enumerate(graphs, 1):
        arms, graph = comparison.outcomes[name], graphs[name]
        for chart in (*curves.learning(arms), *task_space.charts(arms, graph)):
            yield f"-{number}" * several, name * several, chart


def _render(chart: Chart, kind: str) -> bytes:
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}[kind]
    chart.figure.savefig(written := io.BytesIO(), format=kind, metadata=undated)
    return written.getvalue()
