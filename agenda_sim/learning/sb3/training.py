"""A model in training. Its own `learn` runs unbroken, and is paused between two steps.

Calling `learn` anew for each slice would drop or pad rollouts, and so let the clock alter a run.
"""

from typing import Any

from stable_baselines3.common.logger import Logger

from ..pausable import Pausable
from ..tally import NEVER, Stop, Tally
from .algorithms import Model
from .task_env import SwitchingEnv, Transition
from .values import total_td_error

_TD_BATCH_STEPS = 128


class Training:
    """A call of the model's `learn`, which goes on only during `advance`."""

    def __init__(self, model: Model, switching_env: SwitchingEnv, schedule_steps: int) -> None:
        self._model = model
        self._switching_env = switching_env
        self._schedule_steps = schedule_steps
        self._tally = Tally(Stop())
        self._last_step = 0
        self._unjudged: list[Transition] = []
        """The steps whose TD errors are not counted yet: one pass of the network does them all."""
        switching_env.after_step = self._count
        model.set_logger(Logger(None, []))  # the default makes a folder for every model
        model._update_current_progress_remaining = self._update_schedules
        self._learning = Pausable(lambda: model.learn(NEVER, log_interval=None))

    def advance(self, tally: Tally, steps: int) -> None:
        """Train for `steps`, or until `tally` fires."""
        if tally is not self._tally:
            self._unjudged = []
        self._tally, self._last_step = tally, tally.steps + steps
        self._learning.resume()

    def close(self) -> None:
        """End the call."""
        self._learning.close()

    def _count(self, step: Transition) -> None:
        tally, judge = self._tally, self._switching_env.judge
        ended = step.terminated or step.truncated
        tally.add_steps(judge.frames)
        self._unjudged.append(step)
        if ended or len(self._unjudged) == _TD_BATCH_STEPS:
            tally.add_steps(0, total_td_error(self._model, self._unjudged))
            self._unjudged = []
        if ended:
            tally.add_episode(judge.episode_return, judge.episode_steps, judge.won)
        if tally.fired or tally.steps >= self._last_step:
            self._learning.pause()

    def _update_schedules(self, steps: int, _total: Any) -> None:
        self._model._current_progress_remaining = max(0.0, 1 - steps / self._schedule_steps)
