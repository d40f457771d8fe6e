import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from agenda_sim import AgendaSimError


@pytest.mark.parametrize("name", ["Gridworld-v0", "BlockDude-v0"])
def test_gymnasium_finds_nothing_to_warn_of(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(f"agenda_domains:{name}").unwrapped)


def test_an_episode_is_truncated_not_terminated_at_the_step_cap():
    env = gymnasium.make("agenda_domains:Gridworld-v0", map="S.T")
    env.reset(seed=0)
    endings = [env.step(0)[2:4] for _ in range(200)]
    assert endings == [(False, False)] * 199 + [(False, True)]


def test_keywords_give_the_descriptor():
    features = {"width": 5, "height": 4, "pits": 2, "fires": 0}
    env = gymnasium.make("agenda_domains:Gridworld-v0", **features)
    assert env.unwrapped.descriptor == features | {"treasures": 1}


@pytest.mark.parametrize("action", [-1, 4])
def test_an_action_out_of_range_is_refused(action):
    env = gymnasium.make("agenda_domains:Gridworld-v0").unwrapped
    with pytest.raises(AgendaSimError, match="from 0 to 3"):
        env.step(action)
