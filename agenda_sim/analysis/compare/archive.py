"""The folder of `compare --out`: what was asked for, and a line for each finished run."""

import errno
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from ...errors import AgendaSimError
from ...files import replacing
from ...runs.recording.folder import locked, reading
from .comparison import Comparison
from .findings import Design
from .graphs import Graphs
from .journal import Journal
from .outcome import Outcome

HEADER = "comparison.json"
RUNS = "runs.jsonl"
FORMAT = 2
SCENARIOS_DRAWN = 4


class _Version(msgspec.Struct):
    """The one field that a comparison's header has in every format."""

    format: int


class _Header(_Version):
    """The header of a comparison's folder."""

    asked: list[str]
    """A hash for each arm on each scenario, with its tuning. A later call may only add to them."""
    design: Design | None = None
    """None until a comparison has finished."""
    graphs: dict[str, Graphs] = {}


class Archive(Journal):
    """A journal that also writes each outcome down as it comes."""

    def __init__(self, folder: Path, header: _Header, runs: BinaryIO) -> None:
        super().__init__(_outcomes(folder))
        self._folder, self._header, self._runs = folder, header, runs

    def add(self, outcome: Outcome) -> None:
        """Keep `outcome`, and write its line whole or not at all."""
        super().add(outcome)
        line, end = msgspec.json.encode(outcome) + b"\n", self._runs.seek(0, os.SEEK_END)
        if self._runs.write(line) < len(line):
            self._runs.truncate(end)
            raise OSError(errno.ENOSPC, "there is no room for more runs")

    def finish(self, design: Design, graphs: Mapping[str, Callable[[], Graphs]]) -> None:
        """Write down all else that a report needs."""
        drawn = {name: find() for name, find in itertools.islice(graphs.items(), SCENARIOS_DRAWN)}
        _write_header(self._folder, _Header(FORMAT, self._header.asked, design, drawn))


@contextmanager
def continued(folder: Path, asked: list[str]) -> Iterator[Archive]:
    """The archive in `folder`, which must be new, empty, or hold the same comparison."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
        if names and HEADER not in names:
            raise AgendaSimError(f"{folder} holds other files; name a new folder")
        with locked(folder):
            header = _read_header(folder) if (folder / HEADER).exists() else _Header(FORMAT, [])
            if header.format < FORMAT:
                raise AgendaSimError(
                    f"{folder} was made by an earlier agenda-sim, which judged runs by other "
                    "rules. `report` still reads it, but new runs need a new folder"
                )
            if not set(header.asked) <= set(asked):
                raise AgendaSimError(
                    f"{folder} holds another comparison: a scenario, a setting or some of your "
                    "code differs, or an arm is left out; name a new folder"
                )
            header.asked = asked
            _write_header(folder, header)
            with (folder / RUNS).open("a+b") as runs:
                runs.seek(0)
                runs.truncate(sum(len(line) for line in runs if line.endswith(b"\n")))
            with (folder / RUNS).open("ab", buffering=0) as runs:
                yield Archive(folder, header, runs)
    except OSError as error:
        raise AgendaSimError(f"cannot write in {folder}: {error.strerror or error}") from None


def load_comparison(out: str | os.PathLike[str]) -> Comparison:
    """The finished comparison that `compare` kept in the folder `out`. Opening it runs no code."""
    folder = Path(out).expanduser()
    if not (folder / HEADER).exists():
        raise AgendaSimError(f"{folder} holds no comparison; make one with `compare --out DIR`")
    header = _read_header(folder)
    with reading(folder / RUNS), suppress(KeyError):
        if header.design:
            design = msgspec.structs.replace(header.design, earlier_rules=header.format < FORMAT)
            graphs = {name: partial(header.graphs.__getitem__, name) for name in header.graphs}
            return Comparison(design, Journal(_outcomes(folder)), graphs)
    raise AgendaSimError(f"{folder} lacks some runs; give the same `compare` again to finish them")


def _outcomes(folder: Path) -> Iterator[Outcome]:
    decoder = msgspec.json.Decoder(Outcome)
    with (folder / RUNS).open("rb") as runs:
        for line in runs:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):  # that run is played again
                yield decoder.decode(line)


def _read_header(folder: Path) -> _Header:
    with reading(folder / HEADER):
        text = (folder / HEADER).read_bytes()
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise AgendaSimError(f"{folder} was written by a newer agenda-sim; upgrade to read it")
        return msgspec.json.decode(text, type=_Header)


def _write_header(folder: Path, header: _Header) -> None:
    with replacing(folder / HEADER) as file:
        file.write(msgspec.json.encode(header))
