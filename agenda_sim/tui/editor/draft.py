"""A level with the scenario around it: opening it, checking it, and saving it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from ...errors import AgendaSimError, match_name, unknown
from ...files import replacing
from ...scenario.builtin import builtin_paths
from ...scenario.origin import Origin
from ...scenario.scenario import Scenario, load_scenario
from ...scenario.toml_text import parse_toml, read_text
from ...tasks.catalog import domain_names, find_domain
from ...tasks.level_kit import LevelKit
from ...tasks.maps import grid_text
from ...tasks.task import TARGET
from .level import Level, read_cells

SCENARIO_SUFFIX = ".toml"

_NEW_NAME = "my-level"
_NEW_SCENARIO = """\
description = "A level from the editor"
domain = ""

[target]

[agenda]
policy = "auto"           # it chooses easier tasks that lead to your level
budget_steps = 500_000
success_rate = 0.9        # the run ends when the agent wins this share of its episodes
"""


class Verdict(NamedTuple):
    """Whether a level can be played, and a sentence that says why."""

    playable: bool
    says: str


def level_kits() -> dict[str, LevelKit]:
    """The kit of each installed game whose levels can be drawn, by the name of its domain."""
    return {name: kit for name in domain_names() if (kit := find_domain(name).level_kit)}


class Draft:
    """A level, the text of the scenario whose target it is, and the file where it belongs."""

    def __init__(self, scenario_text: str, level_text: str | None, path: Path | None) -> None:
        table = parse_toml(scenario_text)
        self._domain, self._options = _drawable(table.get("domain")), table.get("game", {})
        self._scenario_text = scenario_text
        kit = level_kits()[self._domain]
        self.level = Level(kit, level_text or kit.blank)
        self.path = path or _unused_path()
        self.folder = self.path.absolute().parent
        """Where the scenario's relative paths start."""
        self._saved_text = self.level.text
        self._written: dict[Path, bytes] = {}

    @classmethod
    def new(
        cls,
        domain: str,
        level_text: str | None = None,
        path: Path | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> "Draft":
        """A level, blank if none is given, in a new scenario with these `[game]` options."""
        document = tomlkit.parse(_NEW_SCENARIO)
        document["domain"] = _drawable(domain)
        if options:
            document["game"] = options
        return cls(document.as_string(), level_text, path)

    @property
    def changed(self) -> bool:
        """Whether the level differs from the one that was opened or last saved."""
        return self.level.text != self._saved_text

    def judge(self, text: str) -> Verdict:
        """Whether the map `text` can be won. This may take a few seconds."""
        kit = self.level.kit
        try:
            if grid_text(kit.read(text)) != text:
                raise AgendaSimError("a map cannot end in an empty row or column; draw in it")
            domain = find_domain(self._domain)(self._options, self.folder)
            game = domain.game(domain.map_task(TARGET, text))
        except AgendaSimError as error:
            return Verdict(False, f"Not finished: {error}.")
        try:
            game.check_solvable()
            return Verdict(True, kit.appraise(game))
        except AgendaSimError as error:
            return Verdict(False, f"It cannot be won: {error.message.split('unsolvable: ')[-1]}.")

    def scenario(self, alone: bool = False) -> Scenario:
        """The scenario as it would be saved, or with the level `alone` in it."""
        table = parse_toml(self._as_scenario())
        if alone:
            table = {key: table[key] for key in ("domain", "game", "target") if key in table}
            table["derive"] = False
        return Scenario(table, Origin(self.path.stem, self.folder, self.path.name))

    def would_replace(self, path: Path) -> bool:
        """Whether saving at `path` would replace anything but what this draft last wrote there."""
        with suppress(OSError, KeyError):
            return self._written[path] != path.read_bytes()
        return os.path.lexists(path)

    def save(self, path: Path) -> None:
        """Write a scenario if the name ends in .toml, and only the map otherwise."""
        is_scenario = path.suffix.lower() == SCENARIO_SUFFIX
        content = (self._as_scenario() if is_scenario else self.level.text + "\n").encode()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path.resolve()) as file:
                file.write(content)
        except OSError as error:
            raise AgendaSimError(f"cannot write {path}: {error.strerror}") from None
        self.path, self._saved_text, self._written[path] = path, self.level.text, content

    def _as_scenario(self) -> str:
        document: Any = tomlkit.parse(self._scenario_text)
        document["target"].pop("map_file", None)
        document["target"]["map"] = tomlkit.value(f"'''\n{self.level.text}\n'''")
        return document.as_string()


def open_draft(source: str, game: str | None = None, task: str | None = None) -> Draft:
    """The level that `source` names: a game, a scenario, a map file, or a file yet to be made."""
    path, kits = Path(os.path.expanduser(source)), level_kits()
    if os.path.isfile(path):
        if path.suffix.lower() == SCENARIO_SUFFIX:
            return (task is None and _in_place(path)) or _copied(source, task)
        text = read_text(path)
        return Draft.new(game or _game_of(text, path), text, path)
    if source.lower() in kits:
        return Draft.new(source)
    if source.lower() in builtin_paths():
        return _copied(source, task)
    if game:
        return Draft.new(game, path=save_path(source))
    if path.suffix:
        raise AgendaSimError(f"there is no file {path}; to start it, add --game {'|'.join(kits)}")
    raise unknown("game or scenario", source, [*kits, *builtin_paths()])


def save_path(name: str) -> Path:
    """The file that a typed name means. With no ending, it is a scenario."""
    path = Path(os.path.expanduser(name))
    if not (path.name and name.isprintable()) or os.path.isdir(path):
        raise AgendaSimError(f"give the name of a file, such as {_NEW_NAME}{SCENARIO_SUFFIX}")
    return path if path.suffix else path.with_name(path.name + SCENARIO_SUFFIX)


def _in_place(path: Path) -> Draft | None:
    """The draft of a scenario whose target is a map. Saving keeps the rest of the file."""
    text = read_text(path)
    with Origin(path.stem, label=str(path), text=text).blamed():
        match parse_toml(text):
            case {"domain": str(), "target": {"map": str(level_text)}}:
                return Draft(text, level_text, path)
            case {"domain": str(), "target": {"map_file": str(name)}}:
                map_path = path.parent / os.path.expanduser(name.replace("\\", "/"))
                draft = Draft(text, read_text(map_path), path)
                draft.path = map_path
                return draft
    return None


def _copied(source: str, name: str | None) -> Draft:
    """A new scenario whose level starts as a copy of a task of `source`."""
    scenario = load_scenario(source)
    domain = _drawable(scenario.file.domain)
    task = scenario.graph.task(name) if name else scenario.target
    game = scenario.domain.game(task)
    return Draft.new(domain, task.map or game.to_map(game.first_state()), None, scenario.file.game)


def _drawable(domain: Any) -> str:
    kits = level_kits()
    with suppress(AgendaSimError):
        return match_name("game", str(domain), kits)
    raise AgendaSimError(f"the editor draws levels of {', '.join(kits)}, not of {domain!r}")


def _game_of(text: str, path: Path) -> str:
    """The only game that can read the map, whether it is finished or not."""
    kits = level_kits()
    for read in (lambda kit: kit.read(text), lambda kit: read_cells(kit, text)):
        fitting = []
        for name, kit in kits.items():
            with suppress(AgendaSimError):
                read(kit)
                fitting.append(name)
        if len(fitting) == 1:
            return fitting[0]
    raise AgendaSimError(f"cannot tell which game {path} is a map of; add --game {'|'.join(kits)}")


def _unused_path() -> Path:
    path, number = Path(_NEW_NAME + SCENARIO_SUFFIX), 1
    while os.path.lexists(path):
        path = path.with_stem(f"{_NEW_NAME}-{(number := number + 1)}")
    return path
