"""Ms. Pac-Man as a domain: its features, its defaults, and a game for each task."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from agenda_sim.errors import AgendaSimError, ImpossibleTask, match_name, under
from agenda_sim.settings import Settings
from agenda_sim.tasks.domain import Domain, Features
from agenda_sim.tasks.maps import Grid, grid_text
from agenda_sim.tasks.task import Descriptor, Task

from . import layout
from .game import MsPacMan
from .kit import KIT
from .simplify import pieces


def _count_or_all(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value.strip().lower() if isinstance(value, str) else value)
    except ValueError:
        raise AgendaSimError(f'should be a count from 0 up or "all", found {value!r}') from None


Count = Annotated[Annotated[int, Field(ge=0)] | Literal["all"], WrapValidator(_count_or_all)]


class PacmanFeatures(Features):
    maze: str = layout.MAZES[0]
    pills: Count = "all"
    ghosts: Count = "all"
    power_pills: Count = "all"


class PacmanOptions(Settings):
    death_reward: float = Field(default=0.0, ge=-1e6, le=0)


class PacmanDomain(Domain):
    features = PacmanFeatures
    options = PacmanOptions
    self_contained = True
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

    def describe(self, features: PacmanFeatures) -> Descriptor:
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
        return _descriptor(name, maze, kept)

    def describe_map(self, text: str) -> Descriptor:
        """The map also becomes a maze by name, so that a pool can take things out of it."""
        maze = layout.read_map(text)
        name = f"map-{zlib.crc32(grid_text(maze).encode()):08x}"
        self._mazes[name] = maze
        return _descriptor(name, maze, layout.counts(maze))

    def factors(self, descriptor: Any) -> tuple[float, ...]:
        """Each ghost multiplies the states, as it may come from any of four directions."""
        area, ghosts = descriptor["width"] * descriptor["height"], 4.0 ** descriptor["ghosts"]
        return area, 1 + descriptor["pills"], ghosts, 1 + descriptor["power_pills"]

    def flags(self, descriptor: Descriptor) -> tuple[bool, ...]:
        return tuple(descriptor[feature] != 0 for feature in layout.COUNTED)

    def build(self, task: Task) -> MsPacMan:
        return MsPacMan(self._grid(task), self.settings.death_reward)

    def simplify(self, target: Task) -> Iterable[Task]:
        for name, piece in pieces(self.build(target)):
            task = self.map_task(name, grid_text(piece))
            with suppress(AgendaSimError):
                self.game(task).check_solvable()
                yield task

    def _grid(self, task: Task) -> Grid:
        if task.map is not None:
            return layout.read_map(task.map)
        descriptor: Any = task.descriptor
        return layout.thinned(self._mazes[descriptor["maze"]], descriptor, task.layout_seed)

    @cached_property
    def _mazes(self) -> dict[str, Grid]:
        return {name: layout.builtin_maze(name) for name in layout.MAZES}


def _descriptor(name: str, maze: Grid, counts: dict[str, int]) -> Descriptor:
    return {"maze": name, **counts, "width": maze.shape[1], "height": maze.shape[0]}
