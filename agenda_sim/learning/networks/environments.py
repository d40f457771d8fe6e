"""A batch of environments: which task each one plays, and what each has done there."""

import functools
import weakref
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from ...errors import AgendaSimError
from ...jit.pointers import with_fixed_types
from ...tasks.domain import GAMES_KEPT, Domain
from ...tasks.game import Game
from ...tasks.rules import TRUNCATED, State
from ...tasks.task import Task
from ..tally import NEVER, TaskFigures
from .batch import BINDING, EPISODE, FIGURES, PROGRESS, Batch
from .playing import bind_world

_ARGUMENTS = np.zeros(0, np.int64), np.zeros(0, np.uint64), np.zeros(0)


class BoundGame:
    """A game that compiled code can reach through pointers."""

    def __init__(self, domain: Domain, shape: tuple[int, int], task: Task) -> None:
        self.game = game = domain.game(task)
        if shape_of(game) != shape:
            raise AgendaSimError(
                "a network needs the same numbers of features and actions in every task; "
                f"expected {shape}, found {shape_of(game)} in {task.name}"
            )
        self._world, size = np.zeros(0, np.int64), 1024
        while self._world.nbytes < size:
            self._world = np.zeros(size // 8 + 1, np.int64)
            code, size = _binder(game.world_type)(game.world, self._world, *_ARGUMENTS)
        self.addresses = code, self._world.ctypes.data


@functools.cache
def _binder(world_type: Any) -> Callable[..., tuple[int, int]]:
    """`bind_world` for one type of world. `Game.call` would find the types anew for every game."""
    return with_fixed_types(bind_world)


def shape_of(game: Game) -> tuple[int, int]:
    """The numbers of features and actions."""
    return game.feature_count, len(game.actions)


class Environments:
    """So many environments. As an episode begins, `draw` turns a fraction into its task."""

    def __init__(self, domain: Domain, shape: tuple[int, int], count: int) -> None:
        self.draw: Callable[[float], Task]
        self.tasks: list[Task | None] = [None] * count
        self.figures: dict[Task, TaskFigures] = defaultdict(TaskFigures)
        """What was done on each task, but for what is still in `batch.figures`."""
        self._restorable = domain.restorable
        self._places: dict[int, tuple[BoundGame, State]] = {}
        self._bound = functools.lru_cache(GAMES_KEPT)(functools.partial(BoundGame, domain, shape))
        this = weakref.proxy(self)  # with no cycle, users' environments close when a run ends
        self._callback = lambda env, bits, _: this.assign(env, this.draw(bits * 2.0**-32))
        self.batch = Batch(
            np.zeros(count, BINDING),
            np.zeros(count, EPISODE),
            np.zeros(count, FIGURES),
            np.ones((count + 1, 1), np.uint64),
            np.zeros(count, np.int64),
            np.zeros(count, np.int64),
            np.zeros((0, count), np.uint16),
            np.zeros(shape[0]),
            np.zeros(1, PROGRESS),
            id(self._callback),
        )
        self.progress: Any = self.batch.progress[0]
        self.abandon_episodes()

    def abandon_episodes(self) -> None:
        """Let every environment begin a new episode at its next step."""
        self.batch.episodes["outcome"] = TRUNCATED
        self.progress["turn"] = self.progress["playing"] = 0
        self.progress["episodes_left"] = NEVER

    def release(self) -> None:
        """Give up the states. A user's environment is seeded only when it gets a new one."""
        self._places.clear()
        self.tasks = [None] * len(self.tasks)

    def assign(self, env: int, task: Task) -> float:
        """Let one environment play `task`. Compiled code calls this, and expects a number."""
        if task is self.tasks[env]:
            return 0.0
        bound = self._bound(task)
        game, (_, state) = bound.game, self._places.get(env, (None, None))
        # A state that owns a user's environment is costly to make, and can play any task.
        if state is None or self._restorable or len(state) != game.state_size + game.scratch_size:
            state = game.new_state()
        if self.tasks[env]:
            self._collect(env, self.batch.figures.item(env))
            self.batch.figures[env] = 0
        self.tasks[env], self._places[env] = task, (bound, state)
        self.batch.bindings[env] = *bound.addresses, state.ctypes.data, len(state), game.step_cap
        return 0.0

    def game_and_state(self, env: int) -> tuple[Game, State]:
        """Where one environment is. It must have been given a task."""
        bound, state = self._places[env]
        return bound.game, state

    def take_figures(self) -> dict[Task, TaskFigures]:
        """What was done on each task since the last call."""
        for env, numbers in enumerate(self.batch.figures.tolist()):
            self._collect(env, numbers)
        self.batch.figures[:] = 0
        taken = dict(self.figures)
        self.figures.clear()
        return taken

    def make_room_in_log(self, more: int) -> None:
        """Let the episodes' logs take so many more actions between them."""
        if not self._restorable:
            return
        more = more // len(self.tasks) + 1
        log, needed = self.batch.log, int(self.batch.episodes["actions"].max()) + more
        if needed > len(log):
            self.batch = self.batch._replace(log=np.pad(log, ((0, 2 * needed - len(log)), (0, 0))))

    def _collect(self, env: int, numbers: tuple[Any, ...]) -> None:
        task = self.tasks[env]
        if task is not None and any(numbers):
            self.figures[task] += TaskFigures(*numbers)
