"""`check_domain`: the promises that the simulator relies on a domain to keep."""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium.utils.env_checker import check_env
from rich.cells import cell_len

from ..errors import AgendaSimError
from ..tasks import rules
from ..tasks.catalog import find_domain
from ..tasks.domain import Domain
from ..tasks.game import Game
from ..tasks.rules import GOING, TRUNCATED, WON_TRUNCATED, State
from ..tasks.streams import new_stream
from ..tasks.task import TARGET, Task
from ..tasks.user_code import describe, load_named
from .schema import ScenarioFile

_STEPS = 300
_SOURCES = 3
_MARGIN = 64
"""Spare numbers after a state, which show a write past its end: compiled code checks no index."""
_ROUNDING = 1e-6


def check_domain(
    domain: type[Domain] | str,
    tasks: Sequence[Mapping[str, Any]] = ({},),
    game: Mapping[str, Any] | None = None,
) -> None:
    """Play some tasks at random, and raise `AgendaSimError` for the first promise broken.

    `tasks` are tables of features, and `game` is a `[game]` table. The last task is the target, and
    a few of the sources that the domain cuts from it are checked too.
    """
    if isinstance(domain, str):
        domain = load_named(domain, Path()) if ":" in domain else find_domain(domain)
    _expect(isinstance(domain, type) and issubclass(domain, Domain), "expected a Domain subclass")
    _expect(len(tasks) > 0, "expected at least one task")
    try:
        ScenarioFile.parse({"domain": "checked", **domain.defaults})
        family = domain(domain.complete(game or {}, tasks[-1]))
        target = family.task(TARGET, tasks[-1])
        pool = [family.task(f"task-{n}", table) for n, table in enumerate(tasks[:-1], 1)]
        pool += islice(family.simplify(target), _SOURCES)
        family.check([*pool, target])
        for task in target, *pool:
            _check_task(family, task, target)
    except AgendaSimError:
        raise
    except Exception as error:
        raise AgendaSimError(describe(error)) from error


class _Step(NamedTuple):
    """What one step of a game showed."""

    reward: float
    outcome: int
    key: int
    features: list[float]


def _check_task(domain: Domain, task: Task, target: Task) -> None:
    _expect(
        task.descriptor.keys() == target.descriptor.keys()
        and all(isinstance(value, int | float | str) for value in task.descriptor.values()),
        f"descriptors should hold numbers or text under the same names, found {task.descriptor}",
    )
    game, again = domain.build(task), domain.build(task)
    _expect(len(game.actions) > 0 and game.step_cap > 0, "a game needs actions and a step_cap")
    _expect(
        len(game.actions) == len(domain.game(target).actions)
        and _feature_count(game) == _feature_count(domain.game(target)),
        f"{task.name!r} and the target should have the same actions and feature_count",
    )
    alone = list(_play(game, domain.restorable, 0))
    _expect(
        alone == list(_play(again, domain.restorable, 0)),
        "the same task and stream should play the same; draw only on `rng` and `layout_seed`",
    )
    side_by_side = zip(*(_play(game, domain.restorable, seed) for seed in (0, 1)), strict=True)
    _expect(
        alone == [step for step, _ in side_by_side],
        "playing one state changed another; a game's world should hold no state of play",
    )
    picture = game.picture(game.first_state())
    widths = {cell_len(tile.glyph) for row in picture.rows for tile in row}
    _expect(widths == {2}, f"every tile's glyph should be two columns wide, found {sorted(widths)}")
    with closing(domain.make_env(task)) as env, warnings.catch_warnings(action="ignore"):
        check_env(env, skip_render_check=True, skip_close_check=True)


def _play(game: Game, restorable: bool, seed: int) -> Iterator[_Step]:
    state = game.new_state()
    margin = np.full(len(state) + _MARGIN, -1)
    if restorable:  # any array will do as its state
        margin[: len(state)] = state
        state = margin[: len(state)]
    rng, action_rng = new_stream(seed, "game"), np.random.default_rng(seed)
    outcome, steps, earned = TRUNCATED, 0, 0.0
    for action in action_rng.integers(len(game.actions), size=_STEPS).tolist():
        if outcome != GOING or steps >= game.step_cap:
            game.reset(state, rng)
            steps, earned = 0, 0.0
        reward, outcome, frames = game.step(state, action, rng)
        steps, earned = steps + frames, earned + reward
        _expect(bool((margin[len(state) :] == -1).all()), "the rules write past state_size")
        _expect(math.isfinite(reward), f"a reward should be finite, found {reward}")
        _expect(
            GOING <= outcome <= WON_TRUNCATED,
            f"expected GOING, WON, LOST, TRUNCATED or WON_TRUNCATED, found {outcome}",
        )
        _expect(frames >= 1, f"a step should take at least one frame, found {frames}")
        _expect(
            outcome == GOING or earned <= game.max_return + _ROUNDING,
            f"an episode earned {earned}, above max_return, {game.max_return}",
        )
        yield _Step(reward, outcome, game.call(_key, state), _features(game, state))


def _features(game: Game, state: State) -> list[float]:
    if not (count := _feature_count(game)):
        return []
    out = np.full(count + _MARGIN, np.nan)
    game.call(_observe, state, out[:count])
    _expect(bool(np.isnan(out[count:]).all()), "rules.observe writes past feature_count")
    _expect(not np.isnan(out[:count]).any(), "rules.observe should write every feature")
    low, high = game.feature_bounds
    _expect(
        low <= out[:count].min() and out[:count].max() <= high,
        f"features should lie within feature_bounds, {low} to {high}; found {out[:count]}",
    )
    return out[:count].tolist()


def _feature_count(game: Game) -> int:
    try:
        return game.feature_count
    except AgendaSimError:  # only a table can learn it
        return 0


def _key(world: Any, state: State) -> int:
    return rules.key(world, state)


def _observe(world: Any, state: State, out: rules.Vector) -> None:
    rules.observe(world, state, out)


def _expect(kept: bool, promise: str) -> None:
    if not kept:
        raise AgendaSimError(promise)
