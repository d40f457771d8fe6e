"""One task, ready to play: its world, and what Python needs to know about its rules."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numba
import numpy as np

from ..errors import AgendaSimError
from ..jit.compiling import entry_point
from . import rules
from .picture import Action, Picture, Tile
from .rules import State, Vector
from .streams import Stream, new_stream

_ENTRIES: dict[tuple[Any, int], dict[tuple[Any, ...], Callable[..., Any]]] = defaultdict(dict)


class Game(ABC):
    """A task that is ready to play. It holds no state of play, so runs and threads can share it."""

    world: Any
    """The NamedTuple for whose class the game registers its `rules`."""
    actions: Sequence[Action]
    state_size: int
    scratch_size: int = 0
    """Numbers after the state that the rules may use within a step."""
    step_cap: int
    """Episodes are cut after this many steps."""
    max_return: float
    """A bound on an episode's return that the rules give away, with no solver."""

    feature_count: int
    """How many numbers `rules.observe` writes."""
    feature_bounds: tuple[float, float] = (0.0, 1.0)
    feature_spacing: Sequence[float] | None = None
    """The gap between RBF centres along each feature; the bandwidth, if left out."""
    features_per_action: bool = False
    """Whether the features come as one equal block an action, so actions can share weights."""

    tiles: ClassVar[Mapping[str, Tile]] = {}
    """How each character of a map looks."""
    agent_marks: ClassVar[str] = ""
    """The characters that stand for the agent in a map."""

    @abstractmethod
    def to_map(self, state: State) -> str:
        """`state` as map text."""

    def picture(self, state: State) -> Picture:
        """How `state` looks: by default, the `tiles` of its map."""
        rows = self.to_map(state).splitlines()
        agent = (
            (r, row.index(mark))
            for r, row in enumerate(rows)
            for mark in self.agent_marks
            if mark in row
        )
        return Picture([[self.tiles[mark] for mark in row] for row in rows], next(agent, (0, 0)))

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        """Each row and column with `state` as it would be with the agent there, for overlays."""
        return ()

    def optimal_return(self) -> float:
        """The best undiscounted return within the step cap."""
        raise AgendaSimError('this game has no exact solver, so give a number, not "optimal"')

    def check_solvable(self) -> None:  # noqa: B027
        """Raise if the game is known to be impossible to win."""

    def new_state(self) -> State:
        """An array for one state, which must be reset before it is played."""
        return np.zeros(self.state_size + self.scratch_size, dtype=np.int64)

    def new_states(self, count: int) -> State:
        """An array with a state in each row. A row must be played in place, and never copied."""
        return np.zeros((count, self.state_size + self.scratch_size), dtype=np.int64)

    def first_state(self) -> State:
        """A start of an episode, to show the task before anyone plays it."""
        state = self.new_state()
        self.reset(state, new_stream(0, "preview"))
        return state

    def reset(self, state: State, rng: Stream) -> None:
        """Put `state` at the start of an episode."""
        self.call(_reset, state, rng)

    def step(self, state: State, action: int, rng: Stream) -> tuple[float, int, int]:
        """The reward, the outcome and the frames that `action` took."""
        return self.call(_step, state, action, rng)

    def observe(self, state: State) -> Vector:
        """What an approximator sees in `state`."""
        out = np.zeros(self.feature_count)
        self.call(_observe, state, out)
        return out

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """`function(world, *args)`, compiled. Each array must keep its dtype from call to call."""
        kinds = (function, *map(type, args))
        entry = self._entries.get(kinds)
        if entry is None:
            signature = (self.world_type, *map(numba.typeof, args))
            entry = self._entries[kinds] = entry_point(function, signature)
        return entry(self.world, *args)

    @cached_property
    def world_type(self) -> Any:
        """numba's type of `world`."""
        return numba.typeof(self.world)

    @cached_property
    def _entries(self) -> dict[tuple[Any, ...], Callable[..., Any]]:
        # Finding types takes longer than a short bout does, so games of one kind share them.
        return _ENTRIES[self.world_type, len(self.actions)]


def _reset(world: Any, state: State, rng: Stream) -> None:
    rules.reset(world, state, rng)


def _step(world: Any, state: State, action: int, rng: Stream) -> tuple[float, int, int]:
    reward, outcome = rules.step(world, state, action, rng)
    return reward, outcome, rules.frames(world, state)


def _observe(world: Any, state: State, out: Vector) -> None:
    rules.observe(world, state, out)
