"""What a model expects to earn, for the algorithms that have one network to ask."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...tasks.game import Game
from ...tasks.rules import State
from .algorithms import Model
from .task_env import Transition


def batch(observations: Sequence[Any]) -> Any:
    """Some observations as one array, or as a dictionary of arrays."""
    if isinstance(observations[0], dict):
        return {key: np.array([each[key] for each in observations]) for key in observations[0]}
    return np.array(observations)


def values(model: Model, observations: Sequence[Any]) -> NDArray[np.float32] | None:
    """A row an observation: of Q for each action, or of V alone. None if there are neither."""
    policy = model.policy
    network = getattr(policy, "q_net", None) or getattr(policy, "predict_values", None)
    if network is None:
        return None
    with torch.no_grad():
        return network(policy.obs_to_tensor(batch(observations))[0]).cpu().numpy()


def total_td_error(model: Model, steps: Sequence[Transition]) -> float:
    """The sum of the absolute one-step TD errors of consecutive `steps` of an episode."""
    found = values(model, [*(step.observation for step in steps), steps[-1].next_observation])
    if found is None:
        return 0.0
    taken = [int(step.action) for step in steps] if found.shape[1] > 1 else 0
    ahead = found[1:].max(axis=1) * [not step.terminated for step in steps]
    targets = [step.reward for step in steps] + model.gamma * ahead
    return float(np.abs(targets - found[np.arange(len(steps)), taken]).sum())


def greedy_overlay(
    model: Model, game: Game, state: State
) -> dict[tuple[int, int], tuple[str, float]]:
    """The greedy action's glyph and its value, wherever the agent might stand."""
    seen = {(r, c): game.observe(probe).astype(np.float32) for r, c, probe in game.probes(state)}
    if not seen or (found := values(model, list(seen.values()))) is None:
        return {}
    actions, _ = model.predict(batch(list(seen.values())), deterministic=True)
    glyphs = [game.actions[action].glyph for action in actions]
    return dict(zip(seen, zip(glyphs, found.max(axis=1).tolist(), strict=True), strict=True))
