"""A TD learner's checkpoint. Compiled code checks no bounds, so all is checked on reading.

A game's state is never stored, as nothing could check it. The episode is played again instead.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...tasks.rules import GOING, WON_TRUNCATED
from ...tasks.task import Task
from ..learner import Arrays
from ..stored import LARGEST, Stored, names_of, require
from .loop import EPISODE, UNCHOSEN
from .mix import FIGURES, Mix
from .position import Position
from .store import Knowledge
from .weights import LiveTraces


class Checkpoint(Stored):
    """The arrays from `TDLearner.save`."""

    def knowledge(self, count: int, features: int, width: int) -> list[Knowledge]:
        """So many sets of weights. Unless `features` is 0, each has a row for every feature."""
        counts = self.array("row_counts", np.int64, count).tolist()
        require(min(counts) >= 0, "a count of rows is negative")
        keys = self.array("keys", np.int64, sum(counts))
        rows = self.array("weights", np.float64, sum(counts), width)
        ends = np.cumsum(counts)[:-1]
        known = list(map(Knowledge, np.split(keys, ends), np.split(rows, ends)))
        for each in known:
            fits = not features or np.array_equal(each.keys, np.arange(features))
            require(fits and _distinct(each.keys), "the keys do not fit the game")
        return known

    def has_episode_for(self, at: Position) -> bool:
        """Whether it holds an episode that can be played again on the task of `at`."""
        if "actions" not in self._arrays:
            return False
        return bool(self.array("in_saved_start", np.bool_)) == at.in_saved_start

    def traces(self, knowledge: Knowledge) -> LiveTraces:
        """The indices of the weights with a live trace, and the strength of each."""
        live = self.array("live_traces", np.uint32, None)
        strength = self.array("trace_strength", np.float64, len(live))
        weights = knowledge.rows.size + knowledge.rows.shape[1]  # with the row for unseen keys
        fits = (live < weights).all() and _distinct(live) and strength.all()
        require(fits, "the traces do not fit the weights")
        return live, strength

    def restore_mix(self, mix: Mix) -> None:
        """Put `mix` back as it was."""
        tasks, played = self.tasks("mix_tasks"), self.tasks("figure_tasks")
        mix.set(tasks, self.array("mix_weights", np.float64, len(tasks)).tolist())
        mix.rng[:] = self.array("mix_rng", np.uint64, 1)
        totals = self.array("figures", np.float64, 2 + len(played), len(FIGURES))
        mix.seen, mix.credited, *figures = map(tuple, totals.tolist())
        mix.figures = dict(zip(played, figures, strict=True))

    def restore_position(self, at: Position) -> None:
        """Bring `at` to where it was, by taking the episode's actions again."""
        left, actions = self.tasks("epsilon_tasks"), self.array("actions", np.uint8, None)
        epsilons = self.array("epsilons", np.float64, len(left)).tolist()
        at.epsilons = dict(zip(left, epsilons, strict=True))
        at.make_room(len(actions))
        at.episodes[:] = self.array("episode", EPISODE, 1)
        game, play, episode, rng = at.game, at.play, at.episode, self.array("rng", np.uint64, 1)
        sound = (
            UNCHOSEN <= episode.next_action < len(game.actions)
            and GOING <= episode.outcome <= WON_TRUNCATED
            and 0 <= episode.epsilon <= 1
            and abs(episode.earned) < LARGEST
            and (actions < len(game.actions)).all()
            and rng[0]
            and episode.first_rng
        )
        require(sound, "the episode does not fit the game")
        play.rng[0] = episode.first_rng
        game.reset(play.state, play.rng)
        steps, outcome = 0, GOING
        while outcome == GOING and steps < min(len(actions), game.step_cap):
            play.actions[steps] = actions[steps]
            _, outcome, frames = game.step(play.state, int(actions[steps]), play.rng)
            steps += frames
        can_go_on = outcome == GOING and steps < game.step_cap
        same = steps == episode.steps and (can_go_on or episode.outcome != GOING)
        require(same, "the episode's actions do not lead to where it stood")
        play.rng[:] = rng


def of_weights(known: Sequence[tuple[Task, Knowledge]], initial_value: float) -> dict[str, Any]:
    """The arrays for the present task's weights and then each adviser's, stored end to end."""
    return {
        "tasks": names_of(task for task, _ in known),
        "row_counts": np.array([len(each.keys) for _, each in known], np.int64),
        "keys": np.concatenate([each.keys for _, each in known]),
        "weights": np.concatenate([each.rows for _, each in known]),
        "initial_value": np.array(initial_value, np.float64),
    }


def of_play(at: Position, mix: Mix, traces: LiveTraces) -> Arrays:
    """The arrays with which a learner carries on in mid-episode."""
    return {
        "episode": at.episodes.copy(),
        "actions": at.actions,
        "in_saved_start": np.array(at.in_saved_start),
        "rng": at.rng.copy(),
        "epsilon_tasks": names_of(at.epsilons),
        "epsilons": np.array(list(at.epsilons.values()), np.float64),
        "live_traces": traces[0],
        "trace_strength": traces[1],
        "mix_tasks": names_of(mix.tasks),
        "mix_weights": np.array(mix.weights, np.float64),
        "mix_rng": mix.rng.copy(),
        "figure_tasks": names_of(mix.figures),
        "figures": np.array([mix.seen, mix.credited, *mix.figures.values()], np.float64),
    }


def _distinct(numbers: NDArray[Any]) -> bool:
    return bool(np.diff(np.sort(numbers)).all())
