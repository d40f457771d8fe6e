"""Saving all of a network's training as plain arrays, and checking them on the way back.

A game's state is never stored, as nothing could check it. Each episode is played again instead.
"""

from typing import Any

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from ...tasks.rules import GOING, WON_TRUNCATED
from ..stored import Stored, names_of, require
from ..tally import NEVER, TaskFigures
from .batch import FIGURES
from .environments import Environments
from .memory import NO_ACTION, STEP
from .network import SQUARE
from .training import Training


def save_training(training: Training) -> dict[str, NDArray[Any]]:
    """The arrays that `load_training` reads."""
    memory, environments = training.memory, training.environments
    batch, filled = environments.batch, memory.written[0]
    log = batch.log[: batch.episodes["actions"].max()]
    arrays = _of_fixed_shape(training) | {
        "observations": memory.observations[:filled],
        "steps": memory.steps[:filled],
        "actions": log * (np.arange(len(log))[:, None] < batch.episodes["actions"]),
        "episode_tasks": names_of(task for task in environments.tasks if task),
        "figure_tasks": names_of(environments.figures),
        "task_figures": np.array(
            [astuple(each) for each in environments.figures.values()], FIGURES
        ),
    }
    return {name: array.copy() for name, array in arrays.items()}


def load_training(training: Training, stored: Stored, restorable: bool) -> None:
    """Put `training` back as it was. If its games are not `restorable`, its episodes are lost."""
    for name, array in _of_fixed_shape(training).items():
        array[:] = stored.array(name, array.dtype, *array.shape)
    memory, environments = training.memory, training.environments
    progress, (features, actions) = environments.progress, training.shape
    counts = memory.written[0], training.layers.network.updates[0], progress["actions"]
    require(_within(np.array(counts), 0, NEVER), "a count is out of range")
    require(environments.batch.streams.all(), "a random stream is stuck at 0")
    require(training.layers.parameters[SQUARE].min() >= 0, "a square is negative")

    filled = min(int(memory.written[0]), len(memory.steps))
    memory.observations[:filled] = stored.array("observations", np.float32, filled, features)
    memory.steps[:filled] = steps = stored.array("steps", STEP, filled)
    fits = _within(steps["action"], NO_ACTION, actions) and _within(steps["next"], 0, filled)
    require(fits, "the remembered steps do not fit the game")

    played = stored.tasks("figure_tasks")
    figures = stored.array("task_figures", FIGURES, len(played)).tolist()
    environments.figures.update(zip(played, (TaskFigures(*each) for each in figures), strict=True))
    if restorable:
        _check_episodes(training, filled)
        _replay_episodes(environments, stored, actions)
    else:
        environments.abandon_episodes()


def _of_fixed_shape(training: Training) -> dict[str, NDArray[Any]]:
    batch = training.environments.batch
    return {
        "parameters": training.layers.parameters,
        "updates": training.layers.network.updates,
        "statistics": training.normaliser.statistics,
        "scaling": training.normaliser.scaling,
        "written": training.memory.written,
        "episodes": batch.episodes,
        "figures": batch.figures,
        "streams": batch.streams,
        "progress": batch.progress,
    }


def _check_episodes(training: Training, filled: int) -> None:
    memory, batch = training.memory, training.environments.batch
    episodes, progress, count = batch.episodes, batch.progress[0], len(batch.episodes)
    going = episodes["outcome"] == GOING
    rows = episodes["row"][going]
    require(
        progress["playing"] in (0, count)
        and 0 <= progress["turn"] <= progress["playing"]
        and progress["episodes_left"] > NEVER // 2
        and going[progress["turn"] : progress["playing"]].all()
        and _within(episodes["outcome"], GOING, WON_TRUNCATED + 1)
        and _within(episodes["action"], 0, training.shape[1])
        and _within(rows, 0, filled)
        and _within((memory.written[0] - 1 - rows) % len(memory.steps), 0, 2 * count),
        "the episodes do not fit the memory",
    )
    batch.order[:] = np.arange(count)


def _replay_episodes(environments: Environments, stored: Stored, actions: int) -> None:
    episodes, tasks = environments.batch.episodes, stored.tasks("episode_tasks")
    log = stored.array("actions", np.uint16, None, len(episodes))
    require(
        len(tasks) in (0, len(episodes))
        and (tasks or (episodes["outcome"] != GOING).all())
        and _within(log, 0, actions)
        and _within(episodes["actions"], 0, len(log) + 1),
        "the episodes' actions do not fit the game",
    )
    environments.batch = environments.batch._replace(log=log)
    for env, task in enumerate(tasks):
        environments.assign(env, task)
        game, state = environments.game_and_state(env)
        episode, steps, outcome = episodes[env], 0, GOING
        rng = np.array([episode["seed"] | 1])
        game.reset(state, rng)
        for action in log[: episode["actions"], env].tolist():
            require(outcome == GOING and steps < game.step_cap, "an episode goes on past its end")
            _, outcome, frames = game.step(state, action, rng)
            steps += frames
        can_go_on = outcome == GOING and steps < game.step_cap
        same = steps == episode["steps"] and (can_go_on or episode["outcome"] != GOING)
        require(same, "an episode's actions do not lead to where it stood")


def _within(numbers: NDArray[Any], low: int, end: int) -> bool:
    return bool(((low <= numbers) & (numbers < end)).all())
