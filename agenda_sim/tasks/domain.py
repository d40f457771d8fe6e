"""What a domain gives the simulator: tasks from features or maps, and a game for each."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from ..errors import AgendaSimError
from ..settings import Settings
from .game import Game
from .level_kit import LevelKit
from .starts import StartedGame
from .task import FRESH, Descriptor, Task

if TYPE_CHECKING:
    import gymnasium

GAMES_KEPT = 256
_HELD_OUT_BYTES, _GAME_BYTES = 128_000_000, 4_000
"""The memory for the games of tests, and about what a game takes besides its arrays."""
SEEDS = 2**32
"""How many values `layout_seed` can take."""


def _seed_or_fresh(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValueError:
        raise AgendaSimError(
            f'should be a whole number from 0 to {SEEDS - 1:,}, or "fresh"; found {value!r:.80}'
        ) from None


class Features(Settings):
    """The degrees of freedom of a domain. A subclass declares each, with its range and default."""

    layout_seed: Annotated[
        Annotated[int, Field(ge=0, lt=SEEDS)] | Literal["fresh"], WrapValidator(_seed_or_fresh)
    ] = 0
    """Chooses among the layouts that fit the other features. It is not part of the descriptor."""


class Domain(ABC):
    """A family of tasks. A package adds one under the entry point group `agenda_sim.domains`."""

    features: type[Features]
    options: ClassVar[type[Settings]] = Settings
    """The keys of a scenario's `[game]` table."""
    defaults: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Tables that a scenario's own are laid over."""
    derived_settings: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Tables that suit the sources from `simplify`, for a policy that asks for those."""
    format_1_game: ClassVar[Mapping[str, Any]] = {}
    """Keys of `[game]` that make it play as it did when recordings were in format 1."""
    self_contained: ClassVar[bool] = False
    """Whether no setting or feature can name a file or code, so that any recording may use it."""
    draws_fresh: ClassVar[bool] = False
    """Whether `build` gives a new layout in each episode to a task that is `fresh`."""
    restorable: ClassVar[bool] = True
    """Whether a state holds all of play, so that a checkpoint can carry on in mid-episode."""
    level_kit: ClassVar[LevelKit | None] = None
    """The brushes and the blank level with which the level editor draws this domain's maps."""

    def __init__(self, settings: Mapping[str, Any] | None = None, folder: Path = Path()) -> None:
        self.settings: Any = self.options.parse(settings or {})
        self.folder = folder
        """Where relative paths in the settings start."""
        self.game = functools.lru_cache(GAMES_KEPT)(self._game)
        """`build`, remembered."""
        self._held_out: dict[Task, Game] = {}
        self._held_out_bytes = 0

    @classmethod
    def complete(cls, settings: Mapping[str, Any], target: Mapping[str, Any]) -> dict[str, Any]:
        """The `[game]` table, with whatever the domain takes from the `[target]` table."""
        return dict(settings)

    @abstractmethod
    def build(self, task: Task) -> Game:
        """The game of `task`: of its map if it has one, or else laid out from its descriptor."""

    def _game(self, task: Task) -> Game:
        if task.starts and not task.starts.saved:
            return self.game(task.starts.base)
        if task.starts and self.restorable:  # any other domain builds such a task by itself
            return StartedGame(self.game(task.starts.base), task.starts)
        return self._held_out_game(task) if task.held_out else self.build(task)

    def _held_out_game(self, task: Task) -> Game:
        """Tests play all their levels in turn, so a cache of the latest games would never hit."""
        if (game := self._held_out.get(task)) is None:
            game = self.build(task)
            arrays = (part.nbytes for part in game.world if isinstance(part, np.ndarray))
            self._held_out_bytes += _GAME_BYTES + sum(arrays)
            if self._held_out_bytes <= _HELD_OUT_BYTES:
                self._held_out[task] = game
        return game

    def describe(self, features: Any) -> Descriptor:
        """The descriptor of checked `features`. Raise `ImpossibleTask` if no layout has them.

        A pool may hold thousands, so this should not lay anything out.
        """
        return features.model_dump(exclude={"layout_seed"})

    def describe_map(self, text: str) -> Descriptor:
        """The descriptor of a map. Raise `AgendaSimError` if it is malformed."""
        raise AgendaSimError("this domain takes features, not maps")

    def factors(self, descriptor: Descriptor) -> tuple[float, ...] | None:
        """Amounts whose product estimates |S|: 1 + each feature, if all of them are amounts."""
        amounts = [1 + f for f in descriptor.values() if not isinstance(f, str) and f >= 0]
        known = len(amounts) == len(descriptor) and math.prod(map(float, amounts)) < math.inf
        return tuple(amounts) if known else None

    def flags(self, descriptor: Descriptor) -> tuple[bool, ...]:
        """The binary descriptor: whether each feature is present."""
        return tuple(feature != 0 for feature in descriptor.values())

    def check(self, tasks: Sequence[Task]) -> None:  # noqa: B027
        """Raise if one learner could not train on all of `tasks`. The target is last."""

    def check_wins(self, tasks: Sequence[Task], required: bool) -> None:  # noqa: B027
        """Warn if it is unclear which episodes of `tasks` are won, or raise if wins are `required`
        and would be counted wrongly. The target is last."""

    def for_run(self) -> Self:
        """The domain for one run: a copy, if its environments keep statistics across tasks."""
        return self

    def evaluating(self) -> AbstractContextManager[object]:
        """A block in which play reads the run's statistics, and does not change them."""
        return nullcontext()

    def statistics(self) -> dict[str, Any]:
        """The running statistics of the run's environments, as plain arrays by name."""
        return {}

    def restore_statistics(self, arrays: Mapping[str, Any]) -> None:  # noqa: B027
        """Carry on from what `statistics` gave."""

    def simplify(self, target: Task) -> Iterable[Task]:
        """Source tasks cut from `target`, easiest first, and in rising order of `states`."""
        return ()

    def edit(self, task: Task, rng: "np.random.Generator") -> str | None:
        """The map of `task` after a small random change, or None if levels cannot be edited."""
        return None

    def has_chance(self, task: Task) -> bool:
        """Whether the same actions can have different results in two episodes of `task`."""
        return True

    def features_of(self, task: Task) -> dict[str, Any]:
        """The table of features from which `Domain.task` makes `task`, or a task like its map."""
        table = {"layout_seed": FRESH if task.fresh else task.layout_seed, **task.descriptor}
        return {key: value for key, value in table.items() if key in self.features.model_fields}

    def make_env(self, task: Task, render_mode: str | None = None) -> "gymnasium.Env[Any, Any]":
        """A Gymnasium environment that plays `task`."""
        from .environment import GameEnv  # Gymnasium is slow to import

        return GameEnv(self.game(task), task.descriptor, render_mode)

    def judged(self, env: "gymnasium.Env[Any, Any]") -> "gymnasium.Env[Any, Any]":
        """An environment that the user has made, with this domain's rule for wins."""
        return env

    def task(self, name: str, table: Mapping[str, Any]) -> Task:
        """The task with the features in `table`."""
        features = self.features.parse(table)
        seed, descriptor = features.layout_seed, self.describe(features)
        sizes = self.factors(descriptor), self.flags(descriptor)
        if isinstance(seed, int):
            return Task(name, descriptor, *sizes, layout_seed=seed)
        if not self.draws_fresh:
            raise AgendaSimError(
                "this domain cannot draw a new layout for each episode; give a whole number, or a "
                "range of them in the pool",
                ("layout_seed",),
            )
        return Task(name, descriptor, *sizes, fresh=True)

    def map_task(self, name: str, text: str) -> Task:
        """The task that a map draws. Nothing here checks that it can be won."""
        descriptor = self.describe_map(text)
        return Task(name, descriptor, self.factors(descriptor), self.flags(descriptor), text)
