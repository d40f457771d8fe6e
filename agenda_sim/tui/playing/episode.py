"""One episode of a learner at play, a move at a time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from ...errors import AgendaSimError
from ...learning.learner import Acting, Choosing, Learner, Sampling
from ...tasks import rules
from ...tasks.domain import Domain
from ...tasks.picture import Picture, Pictured
from ...tasks.streams import new_stream
from ...tasks.task import Task

WON, LOST, OUT_OF_TIME, STUCK = "won", "lost", "out of time", "stuck"

_ENDINGS = {rules.WON: WON, rules.WON_TRUNCATED: WON, rules.LOST: LOST}
_VISITS_IN_A_LOOP = 5


class Move(NamedTuple):
    """The game after one action, or at the start."""

    picture: Picture
    reward: float = 0.0
    frames: int = 0
    glyph: str = "·"
    """That of the action."""
    ending: str = ""


def play_episode(learner: Learner, domain: Domain, task: Task, seed: int) -> Iterator[Move]:
    """The moves of `learner` on `task`, in a game state or an environment of their own."""
    if isinstance(learner, Choosing):
        samples = isinstance(learner, Sampling) and learner.samples
        return _in_game(learner, domain, task, seed, samples or domain.has_chance(task))
    if isinstance(learner, Acting):
        return _in_env(learner, domain.make_env(task), seed)
    raise AgendaSimError("This learner cannot be shown at play: it has no method act(observation).")


def _in_game(
    learner: Choosing, domain: Domain, task: Task, seed: int, by_chance: bool
) -> Iterator[Move]:
    game, rng = domain.game(task), new_stream(seed, "game")
    game.reset(state := game.new_state(), rng)
    yield Move(game.picture(state))
    steps, ending = 0, ""
    visits: Counter[bytes] = Counter()
    while not ending:
        action = learner.choose(game, state)
        reward, outcome, frames = game.step(state, action, rng)
        steps += frames
        if outcome != rules.GOING or steps >= game.step_cap:
            ending = _ENDINGS.get(outcome, OUT_OF_TIME)
        elif not by_chance:
            visits[state.tobytes()] += 1
            ending = STUCK * (visits[state.tobytes()] >= _VISITS_IN_A_LOOP)
        yield Move(game.picture(state), reward, frames, game.actions[action].glyph, ending)


def _in_env(learner: Acting, env: Any, seed: int) -> Iterator[Move]:
    with closing(env):
        if not isinstance(pictured := env, Pictured):
            raise AgendaSimError("This environment has no picture.")
        observation, _ = env.reset(seed=seed % 2**31)
        yield Move(pictured.picture())
        ending = ""
        while not ending:
            observation, reward, terminated, truncated, info = env.step(learner.act(observation))
            if terminated or truncated:
                ending = WON if info.get("is_success") else LOST if terminated else OUT_OF_TIME
            yield Move(pictured.picture(), float(reward), info.get("frames", 1), ending=ending)
