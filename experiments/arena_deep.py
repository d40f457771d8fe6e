"""Figure 1 of the agenda paper with DQN and A2C, and what a replay memory does to forgetting."""

from importlib.util import find_spec

import numpy as np

import agenda_sim as sim
from agenda_sim.analysis.compare.statistics import mean

from ._arena_figure import draw
from ._niches import search_both

_SEEDS = range(1_000, 1_010)
_NETWORK = {"policy_kwargs": {"net_arch": [32]}}
_DQN = _NETWORK | {
    "learning_rate": 0.005,
    "batch_size": 64,
    "train_freq": 8,
    "target_update_interval": 200,
    "exploration_fraction": 0.03,
}
_SEARCH = {
    "learner.algorithm": "dqn",
    "learner.options": _DQN,
    "agenda.budget_steps": 30_000,
    "agenda.bout_steps": 200,
}
_APPLE = {
    "learner.algorithm": "a2c",
    "learner.options": _NETWORK | {"n_steps": 16},
    "agenda.budget_steps": 30_000,
}
_TUNED = {"learner.options.learning_rate": [0.005, 0.02], "learner.options.ent_coef": [0.01, 0.1]}

_FIRST, _SECOND = "l1-d2-z2", "target"
_FIRST_STEPS, _SECOND_STEPS = 6_000, 9_000
_MEMORIES = (
    {"buffer_size": 3_000, "keep_every_task": False},
    {"buffer_size": 3_000, "keep_every_task": True},
    {"buffer_size": _FIRST_STEPS + _SECOND_STEPS, "keep_every_task": False},
)


def main() -> None:
    if find_spec("stable_baselines3") is None:
        print("Skipped: this needs the deep extra, which `make test-deep` installs.")
        return
    searches = search_both(_SEEDS, _SEARCH)
    apple = sim.compare("arena-apple", seeds=20, overrides=_APPLE, tune=_TUNED, tune_seeds=4)
    print(apple, flush=True)
    draw("arena-deep", searches, apple)
    _forgetting()


def _forgetting() -> None:
    print(f"The fighter learns {_FIRST}, then {_SECOND}")
    for memory in _MEMORIES:
        returns = np.array([_learn_two(memory, seed) for seed in _SEEDS]).T
        before, after, second = map(_estimate, returns)
        print(f"  {memory}: first {before}, then {after}; second {second}", flush=True)


def _learn_two(memory: dict[str, int], seed: int) -> list[float]:
    """The return on the first task before and after the second, and then on the second."""
    returns = []

    def policy(agenda: sim.Agenda) -> None:
        for task, steps in (_FIRST, _FIRST_STEPS), (_SECOND, _SECOND_STEPS):
            agenda.move(task)
            agenda.train(steps=steps)
            returns.append(agenda.evaluate(_FIRST, 30).mean_return)
        returns.append(agenda.evaluate(_SECOND, 30).mean_return)

    overrides = {"learner.algorithm": "dqn", "learner.options": _DQN | memory}
    sim.run("arena-fighter", policy, seed, overrides=overrides)
    return returns


def _estimate(samples: np.ndarray) -> str:
    value, (low, high) = mean(samples[None])
    return f"{value:.1f} [{low:.1f}, {high:.1f}]"
