"""The report on a comparison or a recording: a page, and its tables and figures as files."""

import base64
import io
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...errors import AgendaSimError, match_name
from ...files import replacing
from ...runs.recording.folder import HEADER as RECORDING
from ...runs.recording.reader import Recording
from .. import run_summary
from ..compare import archive, tables
from ..compare.findings import Findings
from ..compare.notes import notes
from ..compare.outcome import CriticalPath
from ..text_table import TextTable
from .chart import Chart, Subject
from .charts import OF_ALL_SCENARIOS, OF_ONE_SCENARIO
from .exports import latex_table, runs_csv, summary_csv
from .html import render
from .style import styled

PAGE = "report.html"

_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
"""The formats of figures, each with the metadata that makes a report the same every time."""
_PNG_DPI = 200


def write_report(folder: Path, style: Any = None, figure_format: str = "pdf") -> list[Path]:
    """Write the page, and then each table and figure, over those of an earlier report."""
    figure_format = match_name("format", figure_format, _UNDATED)
    found, title, parts = (_of_recording if (folder / RECORDING).exists() else _of_archive)(folder)
    contents = {
        "table.tex": latex_table(found).encode(),
        "summary.csv": summary_csv(found).encode(),
        "runs.csv": runs_csv(found).encode(),
    }
    shown = []
    with styled(style):
        for stem, scenario, chart in _charts(found):
            svg, name = _saved(chart, "svg"), f"{stem}.{figure_format}"
            chart.figure.set_layout_engine("none")  # it is laid out now, and that is slow
            contents[name] = svg if figure_format == "svg" else _saved(chart, figure_format)
            shown.append((scenario, chart, name, base64.b64encode(svg).decode()))
    undrawn = len(found.outcomes) - len(found.graphs)
    page = render("page.html", title=title, parts=parts, figures=shown, undrawn=undrawn)
    return _write_all(folder, {PAGE: page.encode(), **contents})


def _of_archive(folder: Path) -> tuple[Findings, str, list[str | TextTable]]:
    found = archive.load_comparison(folder)
    main, *others = tables.tables(found)
    return found, tables.heading(found), [main, *notes(found), *others]


def _of_recording(folder: Path) -> tuple[Findings, str, list[str | TextTable]]:
    recording, path = Recording(folder), CriticalPath()
    if (result := recording.result).ending is None:
        raise AgendaSimError(f"the run in {folder} has not ended; `resume` it first")
    for event in recording.events():
        path(event)
    parts = [run_summary.ending(result), *run_summary.details(result)]
    return Findings.of_run(result, path), run_summary.heading(result), parts


def _charts(found: Findings) -> Iterator[tuple[str, str, Chart]]:
    """Each chart, after the stem of its file's name and its scenario, if there are several."""
    several = len(found.outcomes) > 1
    for name, draw in OF_ALL_SCENARIOS.items():
        if chart := draw(Subject(found, next(iter(found.outcomes)))):
            yield name, "", chart
    for number, scenario in enumerate(found.graphs, 1):
        subject = Subject(found, scenario)
        for name, draw in OF_ONE_SCENARIO.items():
            if chart := draw(subject):
                yield name + f"-{number}" * several, scenario * several, chart


def _saved(chart: Chart, kind: str) -> bytes:
    written = io.BytesIO()
    chart.figure.savefig(written, format=kind, metadata=_UNDATED[kind], dpi=_PNG_DPI)
    return written.getvalue()


def _write_all(folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
    """No file takes its place until all are written, so a full disk leaves the earlier report."""
    try:
        with ExitStack() as stack:
            for name, content in contents.items():
                file = stack.enter_context(replacing(folder / name))
                file.write(content)
                file.flush()
    except OSError as error:
        raise AgendaSimError(f"cannot write the report in {folder}: {error.strerror}") from None
    return [folder / name for name in contents]
