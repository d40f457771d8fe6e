import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from user_envs import scenario

import agenda_sim as sim


class Sign(gymnasium.Env):
    """Say whether the number seen is above `centre`. The space says nothing of its size."""

    action_space = spaces.Discrete(2, start=-1)

    def __init__(self, centre, spread, bound=np.inf):
        self.centre, self.spread = centre, spread
        self.observation_space = spaces.Box(-bound, bound, (1,), np.float64)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = self.centre + self.spread * self.np_random.uniform(-1, 1, 1)
        return self.seen, {}

    def step(self, action):
        return self.seen, float((self.seen[0] > self.centre) == (action == 0)), True, False, {}


@pytest.mark.parametrize("values", ["linear", "rbf"])
@pytest.mark.parametrize(
    "keywords",
    [
        {"centre": 5e6, "spread": 1e4},
        {"centre": 0, "spread": 1e-5},
        {"centre": 300, "spread": 100, "bound": 1e9},
    ],
)
@pytest.mark.slow
def test_observations_of_any_scale_are_learned_from(values, keywords):
    tables = {"learner.values": values, "evaluation.episodes": 100}
    assert sim.run(scenario(Sign, 1_500, tables, keywords=keywords)).checks[-1].success_rate > 0.85


def features(name, observation):
    loaded = scenario(name)
    game = loaded.domain.game(loaded.target)
    return game.observe(game.state_of(observation))


def test_bounds_give_the_scale_and_choices_are_one_hot():
    assert features("MountainCar-v0", np.array([-0.3, 0.07])) == pytest.approx([0.5, 1])
    assert np.flatnonzero(features("Blackjack-v1", (20, 3, 1))).tolist() == [20, 32 + 3, 43 + 1]


def test_every_minigrid_cell_has_features_of_its_own():
    seen, _ = gymnasium.make("minigrid:MiniGrid-Empty-5x5-v0").reset()
    things = [(kind, colour, 0) for kind in (3, 5, 6, 7) for colour in range(6)]
    doors = [(4, colour, state) for colour in range(6) for state in range(3)]
    cells = [
        (0, 0, 0),
        (1, 0, 0),
        (2, 5, 0),
        (8, 1, 0),
        (9, 0, 0),
        (10, 0, 0),
        (10, 0, 3),
        *things,
        *doors,
    ]
    loaded = scenario("minigrid:MiniGrid-Empty-5x5-v0")
    game, found = loaded.domain.game(loaded.target), set()
    for seen["image"][0, 0] in cells:
        found.add(game.observe(game.state_of(seen)).tobytes())
    assert len(found) == len(cells)


@pytest.mark.slow
def test_six_features_do_not_make_too_many_gaussians_active():
    result = sim.run(scenario("Acrobot-v1", 400, {"learner.values": "rbf"}, cap_steps=50))
    assert 0 < np.abs(result.learner.knowledge().rows).max() < 100


def test_no_observation_can_make_a_linear_update_diverge():
    """An update multiplies an error by 1 - α (|x|² + 1), and α is 0.1."""
    name = "minigrid:MiniGrid-Empty-5x5-v0"
    for found in (
        features("CartPole-v1", [1e9] * 4),
        features(name, gymnasium.make(name).reset()[0]),
    ):
        assert 0.1 < 0.1 * (found @ found + 1) < 2
