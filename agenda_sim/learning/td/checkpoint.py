"""Reading a TD learner's checkpoint. Compiled code checks no bounds, so all is checked here.

A game's state is never stored, as nothing could check it. The episode is played again instead.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...tasks.game import Game
from ...tasks.rules import GOING, WON_TRUNCATED
from ...tasks.task import Task
from ..learner import Arrays
from ..stored import LARGEST, Stored, names_of, require
from .loop import EPISODE, UNCHOSEN, Play
from .mix import FIGURES, Mix
from .store import Knowledge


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

    def epsilons(self) -> dict[Task, float]:
        """The ε that the learner had on leaving each task."""
        tasks = self.tasks("epsilon_tasks")
        epsilons = self.array("epsilons", np.float64, len(tasks))
        return dict(zip(tasks, epsilons.tolist(), strict=True))

    def traces(self, knowledge: Knowledge) -> tuple[NDArray[Any], NDArray[Any]]:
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

    def replay_episode(self, game: Game, play: Play, actions: NDArray[np.uint8]) -> None:
        """Bring `play` to where it was, by taking the episode's `actions` again."""
        play.episode[:] = self.array("episode", EPISODE, 1)
        episode, rng = play.episode[0], self.array("rng", np.uint64, 1)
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


def save_mix(mix: Mix) -> Arrays:
    """The arrays that `Checkpoint.restore_mix` reads."""
    return {
        "mix_tasks": names_of(mix.tasks),
        "mix_weights": np.array(mix.weights, np.float64),
        "mix_rng": mix.rng.copy(),
        "figure_tasks": names_of(mix.figures),
        "figures": np.array([mix.seen, mix.credited, *mix.figures.values()], np.float64),
    }


def _distinct(numbers: NDArray[Any]) -> bool:
    return bool(np.diff(np.sort(numbers)).all())
