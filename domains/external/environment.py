"""A task of a user's domain as a Gymnasium environment, for learners written in Python."""

from typing import Any

import numpy as np

from agenda_sim.tasks.judge import JudgedEnv, Step
from agenda_sim.tasks.picture import Picture
from agenda_sim.tasks.task import Task

from .episodes import Episodes
from .instance import Pool
from .pictures import draw
from .recipe import Recipe


class TaskEnv(JudgedEnv):
    """A wrapper that lays out the task's level, cuts its episodes, and says which are won."""

    def __init__(self, task: Task, recipe: Recipe, pool: Pool, render_mode: str | None) -> None:
        self._episodes = Episodes(recipe, render_mode)
        self._episodes.open(pool, task)
        super().__init__(self._episodes.instance.judge)
        self._task, self._pool = task, pool
        self._seeds = np.random.default_rng()
        self._steps_left = 0
        self._observation: Any = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        drawn = int(self._seeds.integers(2**31)) if seed is None else seed
        task, episodes = self._task, self._episodes
        self._observation, info = episodes.begin(self._pool, task, drawn, seed is not None, options)
        self.env, self.judge = episodes.instance.env, episodes.instance.judge
        own_cap = episodes.instance.step_cap
        self._steps_left = min(own_cap, task.starts.step_cap) if task.starts else own_cap
        return self._observation, info

    def step(self, action: Any) -> Step:
        self._observation, reward, terminated, truncated, info = super().step(action)
        self._steps_left -= 1
        if self._steps_left <= 0 and not (terminated or truncated):
            self._episodes.instance.note_cut(self.judge.episode_steps)
            truncated = True
            info = {**info, "is_success": self.judge.is_win(float(reward), False, info)}
        return self._observation, reward, terminated, truncated, info

    def close(self) -> None:
        self._episodes.instance.close()

    def picture(self) -> Picture:
        """How the episode looks now."""
        return draw(self.env, self._observation)
