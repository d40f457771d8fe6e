"""How users' environments look: FrozenLake and MiniGrid as tiles, and any other as text."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium.envs.toy_text import FrozenLakeEnv
from rich.style import Style
from rich.text import Text

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.environment import GameEnv
from agenda_sim.tasks.judge import Env, class_names
from agenda_sim.tasks.picture import MOVES, Action, Picture, Tile
from agenda_sim.tasks.user_code import describe

_TEXT_COLUMNS, _TEXT_ROWS = 48, 40

_ICE, _FLOOR = "#27465c", "#1c2530"
_AGENT = "#4fd6ff"
_LAKE = {
    b"S": Tile("· ", "#8fb8d4", _ICE),
    b"F": Tile("· ", "#8fb8d4", _ICE),
    b"H": Tile("()", "#8b93a6", "#050b14", "hole"),
    b"G": Tile("$$", _FLOOR, "#ffd23f", "goal"),
}
_THINGS = {
    "wall": Tile("██", "#5c6675", "#5c6675", "wall"),
    "goal": Tile("$$", _FLOOR, "#4cd964", "goal"),
    "lava": Tile("≈≈", "#ffd23f", "#b3401a", "lava"),
}
_GLYPHS = {"key": "o╖", "ball": "()", "box": "[]", "floor": "░░"}
_COLOURS = {
    "red": "#ff5f56",
    "green": "#4cd964",
    "blue": "#5b8cff",
    "purple": "#b980ff",
    "yellow": "#ffd23f",
    "grey": "#a0a8b4",
}
_FACING = "▶ ", "▼ ", "◀ ", "▲ "
_MINIGRID_ACTIONS = (
    Action("turn left", "↺", "left"),
    Action("turn right", "↻", "right"),
    Action("forward", "↑", "up"),
    Action("pick up", "p", "p"),
    Action("drop", "d", "d"),
    Action("toggle", "t", "t"),
    Action("done", "·", "enter"),
)


def draw(env: Env, observation: Any) -> Picture:
    """The picture of `env`, which has just given `observation`."""
    inner: Any = env.unwrapped
    if isinstance(inner, GameEnv):
        return inner.game.picture(inner.state)
    if isinstance(inner, FrozenLakeEnv):
        return _lake(inner)
    if is_minigrid(inner):
        return _minigrid(inner)
    if "ansi" in inner.metadata.get("render_modes", ()):
        return _text(_rendered(inner))
    with np.printoptions(precision=3, suppress=True, threshold=100):
        return _text(textwrap.fill(f"observation: {observation}", _TEXT_COLUMNS))


def actions_of(env: Any) -> tuple[Action, ...]:
    """The names and keys of a `Discrete` space of actions."""
    inner, first = env.unwrapped, int(env.action_space.start)
    numbers = range(first, first + env.action_space.n)
    if env.action_space == inner.action_space:
        up, down, left, right = MOVES
        if isinstance(inner, FrozenLakeEnv):
            return left, down, right, up
        if is_minigrid(inner) and len(numbers) <= len(_MINIGRID_ACTIONS):
            return _MINIGRID_ACTIONS[: len(numbers)]
    return tuple(Action(str(n), str(n)[-1], str(n) if 0 <= n <= 9 else None) for n in numbers)


def open_cells(env: Env) -> Iterator[tuple[int, int, Any]]:
    """Each row and column where the agent could stand, with what it would observe there."""
    if isinstance(lake := env.unwrapped, FrozenLakeEnv):
        for row, column in np.argwhere(np.isin(lake.desc, [b"S", b"F"])).tolist():
            yield row, column, row * lake.ncol + column


def _rendered(env: Env) -> str:
    mode, env.render_mode = env.render_mode, "ansi"
    try:
        return str(env.render())
    except Exception as error:
        raise AgendaSimError(f"the environment failed to render: {describe(error)}") from error
    finally:
        env.render_mode = mode


def is_minigrid(env: Env) -> bool:
    """Whether it is one of MiniGrid's, which need not be installed."""
    return "MiniGridEnv" in class_names(env)


def _lake(lake: Any) -> Picture:
    rows = [[_LAKE.get(mark, _LAKE[b"F"]) for mark in row] for row in lake.desc.tolist()]
    row, column = divmod(int(lake.s), lake.ncol)
    rows[row][column] = Tile("◖◗", _AGENT, rows[row][column].background, "agent")
    return Picture(rows, (row, column))


def _minigrid(env: Any) -> Picture:
    rows = [[_thing(env.grid.get(x, y)) for x in range(env.width)] for y in range(env.height)]
    column, row = map(int, env.agent_pos)
    rows[row][column] = Tile(_FACING[env.agent_dir], _AGENT, _FLOOR, "agent")
    load = f" (carrying a {env.carrying.color} {env.carrying.type})" if env.carrying else ""
    return Picture(rows, (row, column), f"{env.mission}{load}")


def _thing(thing: Any) -> Tile:
    if thing is None:
        return Tile("· ", "#465362", _FLOOR)
    if thing.type in _THINGS:
        return _THINGS[thing.type]
    glyph = _GLYPHS.get(thing.type, "??")
    if thing.type == "door":
        glyph = "▏▕" if thing.is_open else "╬╬" if thing.is_locked else "▒▒"
    return Tile(glyph, _COLOURS.get(thing.color), _FLOOR, thing.type)


def _text(text: str) -> Picture:
    """Two characters a tile, in the colours of whichever has any."""
    lines = Text.from_ansi(text.strip("\n").expandtabs()).split()[:_TEXT_ROWS]
    width = max(len(line) for line in lines) or 1
    rows = []
    for line in lines:
        plain = "".join(c if c.isprintable() else " " for c in line.plain).ljust(width + 1)
        row = []
        for at in range(0, width, 2):
            spans = (span for span in line.spans if span.start < at + 2 and span.end > at)
            style = Style.combine(
                [Style(), *(s.style for s in spans if isinstance(s.style, Style))]
            )
            ink, paper = (c and c.get_truecolor().hex for c in (style.color, style.bgcolor))
            row.append(Tile(plain[at : at + 2], ink, paper))
        rows.append(row)
    return Picture(rows)
