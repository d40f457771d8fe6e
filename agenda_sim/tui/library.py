"""What the picker offers: the current folder's scenarios and recordings, and the built-in ones.

Nothing here runs code that a file names. A folder may hold files from anyone.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import AgendaSimError
from ..runs.recording.folder import HEADER
from ..runs.recording.reader import Recording
from ..scenario.builtin import builtin_descriptions, builtin_paths
from ..scenario.origin import Origin
from ..scenario.scenario import Scenario
from ..scenario.schema import ScenarioFile
from ..scenario.toml_text import parse_toml, printable, read_text
from .text.wording import counted

OWN, RECORDINGS, BUILT_IN = "Your scenarios", "Your recordings", "Built in"

_BYTES_PARSED_TO_LIST = 50_000


class Entry(NamedTuple):
    """One line of the picker."""

    section: str
    name: str
    path: Path
    description: str = ""


class Preview(NamedTuple):
    """What the picker shows of an entry."""

    description: str
    facts: list[str]
    scenario: Scenario | None
    """None if it cannot be loaded without running code that it names."""


class _NamesCode(Exception):
    """Loading any further would run code that the scenario names."""


class _PreviewOrigin(Origin):
    """The origin of a file that is only being looked at. Its maps may be read, but no more."""

    def require_trust(self, what: str) -> None:
        if what != "map_file":
            raise _NamesCode


def list_entries() -> list[Entry]:
    """Every entry, section by section."""
    paths = []
    with suppress(OSError):
        paths = sorted(Path().iterdir())
    own = [Entry(OWN, printable(p.name), p) for p in paths if _may_be_scenario(p)]
    own += [Entry(RECORDINGS, printable(p.name), p) for p in paths if os.path.isfile(p / HEADER)]
    files, descriptions = builtin_paths(), builtin_descriptions()
    return own + [Entry(BUILT_IN, name, files[name], descriptions[name]) for name in files]


def preview_of(entry: Entry) -> Preview:
    """Load as much of `entry` as is safe. A broken file raises its error."""
    if entry.section == RECORDINGS:
        return _recording_preview(entry.path)
    text = read_text(entry.path)
    origin = _PreviewOrigin(
        entry.path.stem, entry.path.absolute().parent, entry.name, text, trusted=False
    )
    with origin.blamed():
        table = parse_toml(text)
        file = ScenarioFile.parse(table)
    try:
        scenario = Scenario(table, origin)
        _ = scenario.domain
        if ":" not in file.agenda.policy:  # a user's policy is asked what it needs by running it
            scenario = scenario.for_policy()
    except _NamesCode:
        return Preview(file.description, [file.domain], None)
    agenda = scenario.file.agenda
    facts = [_size(scenario), f"policy {agenda.policy}", scenario.file.learner.algorithm]
    return Preview(file.description, facts, scenario)


def _recording_preview(folder: Path) -> Preview:
    recording = Recording(folder)
    header, state = recording.header, "A finished" if recording.final_digest else "An unfinished"
    facts = [_size(recording.scenario), f"policy {header.policy}", f"seed {header.seed}"]
    return Preview(f"{state} run of {header.name}.", facts, recording.scenario)


def _size(scenario: Scenario) -> str:
    return "open space" if scenario.graph.space.is_open else counted(len(scenario.tasks), "task")


def _may_be_scenario(path: Path) -> bool:
    """Whether it is a TOML file, and not clearly another program's, such as pyproject.toml."""
    if path.suffix.lower() != ".toml" or not os.path.isfile(path):
        return False
    with suppress(AgendaSimError, OSError):
        if path.stat().st_size < _BYTES_PARSED_TO_LIST and (table := parse_toml(read_text(path))):
            return any(key.lower() in ScenarioFile.model_fields for key in table)
    return True
