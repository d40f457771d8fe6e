import gc

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import agenda_sim as sim
from agenda_sim.runs.runner import Run
from agenda_sim.tasks.streams import new_stream


class Probe(gymnasium.Env):
    """Every step ends the episode, and pays `reward`. It keeps its other keywords."""

    open = 0

    def __init__(self, n=1, reward=1.0, ends="terminated", info=None, fails=None, **keywords):
        self.observation_space, self.action_space = spaces.Discrete(n), spaces.Discrete(1, start=5)
        self.reward, self.ends, self.info, self.fails = reward, ends, info or {}, fails
        self.keywords, self.steps = keywords, 0
        Probe.open += 1

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        assert action == 5
        self.steps += 1
        if self.fails and self.steps > 1:
            raise {"overflow": OverflowError, "interrupt": KeyboardInterrupt}[self.fails]
        return 0, self.reward, self.ends == "terminated", self.ends == "truncated", self.info

    def close(self):
        Probe.open -= 1


gymnasium.register("Probe-v0", Probe)


def scenario(env="Probe-v0", pool=None, learner=None, steps=100, features=None, **game):
    agenda = {"policy": "scratch", "budget_steps": steps}
    tables = {"target": features or {}, "pool": pool or {}, "learner": learner or {}}
    tables["game"] = {"env": env, **game}
    return sim.load_scenario({"domain": "gymnasium", "agenda": agenda, **tables})


def test_features_become_keywords_by_name_by_slot_and_by_case():
    loaded = scenario(
        features={"size": 4, "wind": 0.5, "sky": "dark"},
        keywords={"shape": ["{size}", 2], "label": "{size}x{size}"},
        cases={"sky": {"dark": {"lamps": 0}, "lit": {"lamps": "{size}"}}},
        pool={"size": [9], "sky": ["lit"]},
    )
    assert [loaded.domain.make_env(task).unwrapped.keywords for task in loaded.tasks] == [
        {"shape": [9, 2], "label": "9x9", "lamps": 9, "wind": 0.5},
        {"shape": [4, 2], "label": "4x4", "lamps": 0, "wind": 0.5},
    ]


def test_wrappers_apply_innermost_first():
    clips = [{"wrapper": "ClipReward", "max_reward": 2}, {"wrapper": "ClipReward", "min_reward": 3}]
    loaded = scenario(keywords={"reward": 9.0}, wrappers=clips)
    env = loaded.domain.make_env(loaded.target)
    env.reset()
    assert env.step(5)[1] == 3


@pytest.mark.parametrize(("ends", "value"), [("terminated", 1), ("truncated", 2), ("never", 2)])
@pytest.mark.parametrize("values", ["table", "linear"])
def test_only_a_termination_stops_the_bootstrap(ends, value, values):
    learner = {"gamma": 0.5, "alpha": 0.25, "values": values}  # 1 + 1/2 + 1/4 + … = 2
    loaded = scenario(keywords={"ends": ends}, cap_steps=3, learner=learner, steps=300)
    game = loaded.domain.game(loaded.target)
    assert sim.run(loaded).learner.action_values(game, game.state_of(0)) == pytest.approx([value])


@pytest.mark.parametrize(
    ("keywords", "success", "won"),
    [
        ({}, "rewarded", True),
        ({"reward": -1.0}, "rewarded", False),
        ({"reward": -1.0}, "terminated", True),
        ({"ends": "truncated"}, "terminated", False),
        ({"info": {"is_success": False}}, "rewarded", False),
    ],
)
def test_every_learner_is_told_of_the_same_wins(keywords, success, won):
    loaded = scenario(keywords=keywords, success=success)
    assert sim.run(loaded).tasks["target"].successes == 100 * won
    env = loaded.domain.make_env(loaded.target)
    assert sim.play_greedily(env, lambda _: 5, 1, 0).success_rate == won


def test_a_run_is_the_same_however_it_is_sliced_and_watched():
    def watch(session):
        session.learner.snapshot(overlay=True)
        return 7

    loaded = scenario("FrozenLake-v1", steps=2500)
    assert Run(loaded, callbacks=[watch]).play().digest == sim.run(loaded).digest
    assert sim.run(loaded, seed=2).digest != sim.run(loaded).digest


def test_evaluating_does_not_disturb_training():
    loaded = scenario("FrozenLake-v1", steps=2500)
    often = sim.run(loaded, overrides={"evaluation.every_steps": 33, "evaluation.episodes": 1})
    assert often.points == sim.run(loaded).points


def test_a_recording_needs_trust_and_resumes_to_the_same_run(tmp_path):
    loaded, longer = scenario("FrozenLake-v1", steps=1000), scenario("FrozenLake-v1", steps=1500)
    sim.run(loaded, out=tmp_path / "run")
    with pytest.raises(sim.AgendaSimError, match="--trust"):
        sim.resume(tmp_path / "run", budget_steps=1500)
    resumed = sim.resume(tmp_path / "run", budget_steps=1500, trust=True)
    assert resumed.points == sim.run(longer).points


def test_every_environment_is_closed():
    gc.collect()
    before = Probe.open
    sim.run(scenario(features={"size": 1}, pool={"size": [2, 3]}, steps=5000), "uniform")
    gc.collect()
    assert Probe.open == before


def test_ctrl_c_passes_out_through_the_compiled_loop():
    with pytest.raises(KeyboardInterrupt):
        sim.run(scenario(keywords={"fails": "interrupt"}))


TWO_SIZES = {"features": {"n": 2}, "pool": {"n": [3]}}


def test_spaces_that_do_not_fit_are_refused_on_loading():
    with pytest.raises(sim.AgendaSimError, match=r"'n3' has Discrete\(3\).*Discrete\(2\)"):
        scenario(**TWO_SIZES)
    with pytest.raises(sim.AgendaSimError, match="action spaces do not fit"):
        scenario("{id}", features={"id": "Probe-v0"}, pool={"id": ["CartPole-v1"]})
    assert sim.run(scenario(**TWO_SIZES, mixed_observations=True), "walk").total_steps == 100


@pytest.mark.parametrize(
    ("game", "complaint"),
    [
        ({"env": ""}, "game.env: is required"),
        ({"env": "FrozenLak-v1"}, "Did you mean: `FrozenLake`"),
        ({"env": "nowhere:Thing-v0"}, "No module named 'nowhere'"),
        ({"env": "missing.py:Env"}, "there is no file"),
        ({"env": "builtins:dict"}, "expected a gymnasium.Env, found dict"),
        ({"env": "CartPole-v1", "features": {"size": 3}}, "unexpected keyword argument 'size'"),
        ({"env": "Pendulum-v1"}, "need a Discrete space"),
        ({"features": {"size": [1, 2]}}, "one number or category"),
        ({"features": {"copy": "a"}}, "cannot be a feature's name"),
        ({"features": {"size": 1}, "keywords": {"a": "{szie}"}}, "did you mean 'size'"),
        ({"features": {"size": 1}, "cases": {"size": {"2": {}}}}, "unknown case '1'"),
        ({"cases": {"size": {}}}, "is not a feature of the target"),
        ({"wrappers": ["TimeLimt"]}, "did you mean 'TimeLimit'"),
        ({"wrappers": ["TimeLimit"]}, "cannot apply TimeLimit"),
        ({"keywords": {"reward": "nan"}}, "a reward of nan"),
        ({"keywords": {"fails": "overflow"}}, r"OverflowError\n.*test_gymnasium_domain.py, line"),
        ({**TWO_SIZES, "mixed_observations": True, "learner": {"values": "linear"}}, "one size"),
    ],
)
def test_a_mistake_is_named(game, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        sim.run(scenario(**game))


def test_a_table_on_real_numbers_gets_a_warning(caplog):
    real = {"func": lambda _: np.full(1, 0.5), "observation_space": spaces.Box(0, 1)}
    wrappers = [{"wrapper": "TransformObservation", **real}]
    sim.run(scenario(wrappers=wrappers, learner={"values": "linear"}))
    assert not caplog.text
    sim.run(scenario(wrappers=wrappers))
    assert "exact repeats" in caplog.text


def after(loaded, *names):
    game = loaded.domain.game(loaded.target)
    state = game.first_state()
    for name in names:
        game.step(state, [action.name for action in game.actions].index(name), new_stream(0, ""))
    return game.to_map(state).splitlines()


def test_frozen_lake_is_drawn_with_the_agent_on_it():
    lake = scenario("FrozenLake-v1", keywords={"is_slippery": False})
    assert after(lake, "right", "right", "down") == ["· · · · ", "· ()◖◗()", "· · · ()", "()· · $$"]


def test_minigrid_is_drawn_with_the_way_that_the_agent_faces():
    room = scenario("minigrid:MiniGrid-Empty-5x5-v0")
    inside = [row[2:-2] for row in after(room, "forward", "turn right")[1:-1]]
    assert inside == ["· ▼ · ", "· · · ", "· · $$"]


def test_other_environments_are_drawn_as_their_text_or_their_observation():
    assert after(scenario("CliffWalking-v1"))[3].split() == ["x", *"C" * 10, "T"]
    assert after(scenario())[0].strip() == "observation: 0"


def test_a_trained_agent_numbers_its_actions_as_the_environment_does():
    assert sim.run(scenario()).agent().act(0) == 5
