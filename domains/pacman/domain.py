"""Ms. Pac-Man as a domain: its two families of levels, its defaults, and a game for each task."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from agenda_sim.errors import AgendaSimError, ImpossibleTask, match_name, under
from agenda_sim.tasks.domain import Features
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import Grid, grid_text, to_marks
from agenda_sim.tasks.task import Descriptor, Task

from ..families import Family, FamilyDomain, GameOptions, generated
from . import edits, layout
from .corridors import NO_CORRIDORS
from .game import MsPacMan
from .generators import STEP_CAP, Lattices, Thinned, pills_kept
from .kit import KIT
from .simplify import pieces
from .tables import MazeOptions

RANDOM = "random"
"""The `maze` that is generated."""
_MAX_SIDE = 71
"""A generated maze of this size stays within `layout.MAX_OPEN_CELLS`."""
_CELLS_PER_THING = 4
_WHOLE_THINGS = "ghosts", "power_pills"
"""The things that both families give as counts."""


def _count_or_all(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValueError:
        raise AgendaSimError(f'should be a count from 0 up or "all", found {value!r}') from None


Count = Annotated[Annotated[int, Field(ge=0)] | Literal["all"], WrapValidator(_count_or_all)]


class NamedFeatures(Features):
    """The features of a built-in maze, or of the target's map, with things taken out."""

    maze: str = layout.MAZES[0]
    pills: Count = "all"
    ghosts: Count = "all"
    power_pills: Count = "all"


class GeneratedFeatures(Features):
    """The features of a generated maze. A built-in `maze` keeps its own size."""

    maze: Literal[RANDOM, *layout.MAZES] = RANDOM  # type: ignore[valid-type]
    width: int = Field(default=27, ge=5, le=_MAX_SIDE)
    height: int = Field(default=21, ge=5, le=_MAX_SIDE)
    pill_share: float = Field(default=1.0, ge=0, le=1)
    ghosts: int = Field(default=4, ge=0, le=layout.MAX_GHOSTS)
    power_pills: int = Field(default=4, ge=0)


class PacmanOptions(GameOptions):
    """Ms. Pac-Man's `[game]` table."""

    levels: Literal["named", "generated"] = "named"
    death_reward: float = Field(default=0.0, ge=-1e6, le=0)


class PacmanDomain(FamilyDomain):
    """Ms. Pac-Man's tasks."""

    features = NamedFeatures
    options = PacmanOptions
    families: ClassVar = {
        "named": Family(NamedFeatures),
        "generated": Family(GeneratedFeatures, {"observation": "view"}),
    }
    level_kit = KIT
    defaults: ClassVar = {
        "learner": {
            "values": "linear",
            "alpha": 0.002,
            "epsilon": 0.05,
            "gamma": 0.999,
            "lambda": 0.7,
            "traces": "accumulating",
        },
        # Greedy play depends only on the ratios of the weights, which a few small games set.
        "sources": {"stop": "cap", "cap_steps": 50},
        "curriculum": {"min_potential": 0.0},
        "agenda": {"budget_steps": 100_000},
        "evaluation": {"every_steps": 500, "episodes": 50},
    }
    derived_settings: ClassVar = {"sources": {"stop": "cap", "cap_steps": 25}}

    def describe(self, features: Any) -> Descriptor:
        if not self._generated:
            return self._describe_named(features)
        descriptor = dict(super().describe(features))
        if features.maze != RANDOM:
            maze = self._mazes[features.maze]
            most = layout.counts(maze)
            kept = {name: min(most[name], getattr(features, name)) for name in _WHOLE_THINGS}
            return descriptor | _size(maze) | kept
        things, room = features.ghosts + features.power_pills, features.width * features.height
        if things > (room := room // _CELLS_PER_THING):
            raise ImpossibleTask(
                f"a {features.width}×{features.height} maze has room for {room} ghosts and power "
                f"pills, not {things}"
            )
        return descriptor

    def describe_map(self, text: str) -> Descriptor:
        maze = layout.read_map(text)
        found = layout.counts(maze)
        if not self._generated:
            name = f"map-{zlib.crc32(grid_text(maze).encode()):08x}"
            self._mazes[name] = maze  # so that a pool can take things out of it
            return {"maze": name, **found, **_size(maze)}
        share = found["pills"] / max(1, len(layout.places(maze, layout.PILL + layout.FLOOR)))
        things = {name: found[name] for name in _WHOLE_THINGS}
        return {"maze": RANDOM, **_size(maze), "pill_share": round(share, 3), **things}

    def factors(self, descriptor: Any) -> tuple[float, ...]:
        """Each ghost multiplies the states, as it may come from any of four directions."""
        area, ghosts = descriptor["width"] * descriptor["height"], 4.0 ** descriptor["ghosts"]
        pills = descriptor["pill_share"] * area / 2 if self._generated else descriptor["pills"]
        return area, 1 + pills, ghosts, 1 + descriptor["power_pills"]

    def flags(self, descriptor: Descriptor) -> tuple[bool, ...]:
        pills = self._generated or descriptor["pills"] != 0
        return pills, *(descriptor[name] != 0 for name in _WHOLE_THINGS)

    def build(self, task: Task) -> Game:
        if task.map is not None:
            return MsPacMan(self._options, to_marks(layout.read_map(task.map)), STEP_CAP)
        features = self.checked_descriptor(task)
        things = {name: features[name] for name in _WHOLE_THINGS}
        if features["maze"] == RANDOM:
            if task.fresh and not self._options.sees_view:
                raise AgendaSimError(
                    'a new maze in each episode needs game.observation = "view", because the '
                    "features need tables that take too long to make"
                )
            size = features["width"], features["height"]
            lattices = Lattices(*size, features["pill_share"], **things)
            return generated(MsPacMan, self._options, lattices, task)
        maze = self._mazes[features["maze"]]
        if self._generated:
            pills = pills_kept(layout.counts(maze)["pills"], features["pill_share"])
        elif self.splits_layouts(task):
            pills = features["pills"]
        else:
            grid = layout.thinned(maze, features, task.layout_seed)
            return MsPacMan(self._options, to_marks(grid), STEP_CAP)
        return generated(MsPacMan, self._options, Thinned(to_marks(maze), pills, **things), task)

    def has_chance(self, task: Task) -> bool:
        return task.fresh or task.descriptor["ghosts"] != 0

    def edited(self, grid: Grid, rng: np.random.Generator) -> Grid | None:
        return edits.edited(grid, rng)

    def simplify(self, target: Task) -> Iterable[Task]:
        game = self.build(target)
        for name, piece in pieces(game) if isinstance(game, MsPacMan) else ():
            task = self.map_task(name, grid_text(piece))
            with suppress(AgendaSimError):
                self.game(task).check_solvable()
                yield task

    def _describe_named(self, features: NamedFeatures) -> Descriptor:
        with under("maze"):
            name = match_name("maze", features.maze, self._mazes)
        maze = self._mazes[name]
        kept = {}
        for feature, most in layout.counts(maze).items():
            wanted = getattr(features, feature)
            kept[feature] = most if wanted == "all" else wanted
            if kept[feature] > most:
                raise ImpossibleTask(
                    f'the maze {name!r} has {most} {feature}, not {wanted}; "all" fits any maze'
                )
        if kept["pills"] + kept["power_pills"] == 0:
            raise ImpossibleTask("with no pills and no power pills there is nothing to eat")
        return {"maze": name, **kept, **_size(maze)}

    @cached_property
    def _mazes(self) -> dict[str, Grid]:
        return {name: layout.builtin_maze(name) for name in layout.MAZES}

    @cached_property
    def _generated(self) -> bool:
        return self.settings.levels == "generated"

    @cached_property
    def _options(self) -> MazeOptions:
        return MazeOptions(
            *NO_CORRIDORS, float(self.settings.death_reward), self.settings.sees_view
        )


def _size(maze: Grid) -> dict[str, int]:
    return {"width": maze.shape[1], "height": maze.shape[0]}
