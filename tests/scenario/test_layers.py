"""A policy is its function: what it needs, its table in the file, and what it never reads."""

import functools
import inspect
import pickle

import pytest
from small_runs import GRIDS

import agenda_sim as sim
from agenda_sim.policies import auto
from agenda_sim.scenario.schema import settled_key
from agenda_sim.scenario.unread import refuse_unread, unread, unread_in_file

PLAIN = {"domain": "gridworld", "target": GRIDS["target"], "pool": GRIDS["pool"]}


@sim.needs({"Learner.Alpha": 0.3, "agenda.bout_steps": 7}, reads=["agenda.options.pace"])
def my_policy(agenda):
    agenda.train(steps=10)


def undeclared(agenda):
    agenda.train(steps=10)


def test_auto_gives_one_run_by_name_as_a_function_and_as_a_renamed_copy(tmp_path):
    (copy := tmp_path / "copy.py").write_text(
        inspect.getsource(auto).replace("def auto(", "def mine("), encoding="utf-8"
    )
    scenario = sim.load_scenario(PLAIN, {"agenda.threshold": "optimal"})
    runs = [sim.run(scenario, each) for each in ("auto", auto.auto, f"{copy}:mine")]
    runs.append(sim.run(scenario, overrides={"agenda.policy": f"{copy}:mine"}))
    assert len({run.digest for run in runs}) == 1
    assert any(task.derived for task in runs[-1].scenario.tasks)


@pytest.mark.parametrize(
    ("file", "overrides", "alpha"),
    [
        ({}, {}, 0.3),
        ({"learner": {"alpha": 0.1}}, {}, 0.1),  # though that is the default too
        ({"learner": {"alpha": 0.2}, "policies": {"My_Policy": {"learner": {"alpha": 1}}}}, {}, 1),
        ({"policies": {"my-policy": {"learner": {"ALPHA": 1}}}}, {"LEARNER.alpha": 0.6}, 0.6),
        ({"policies": {"undeclared": {"learner": {"alpha": 1}}}}, {"seed": 2}, 0.3),
    ],
)
def test_each_layer_wins_over_the_last_even_after_overriding_and_pickling(file, overrides, alpha):
    loaded = sim.load_scenario(PLAIN | file)
    for scenario in (
        loaded.overridden(overrides).for_policy(functools.partial(my_policy)),
        loaded.for_policy(my_policy).overridden(overrides),
        pickle.loads(pickle.dumps(loaded.overridden(overrides))).for_policy(my_policy),
        pickle.loads(pickle.dumps(loaded.for_policy(my_policy))).overridden(overrides),
    ):
        assert (scenario.file.learner.alpha, scenario.file.agenda.bout_steps) == (alpha, 7)


def test_one_policys_needs_never_reach_another():
    played = sim.run(PLAIN, my_policy).scenario
    assert played.for_policy(my_policy) is played
    assert played.for_policy("scratch").file.learner.alpha == 0.1


def test_a_recording_keeps_the_settings_that_it_was_played_with(tmp_path):
    sim.run(PLAIN, my_policy, out=tmp_path)
    assert sim.load(tmp_path).scenario.for_policy("auto").file.learner.alpha == 0.3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"agenda.threshold": 0}, "agenda.threshold: must be the same for every policy"),
        ({"learner.alpah": 1}, "learner.alpah: unknown key"),
    ],
)
def test_bad_needs_are_blamed_on_the_policy(settings, message):
    policy = sim.needs(settings)(functools.partial(undeclared))
    with pytest.raises(sim.AgendaSimError, match=f"needs of the policy 'undeclared', {message}"):
        sim.run(PLAIN, policy)


def test_the_formats_keys_are_put_in_lower_case_and_the_users_own_are_not():
    assert settled_key("Agenda.Options.myPace") == "agenda.options.myPace"
    assert settled_key("POLICIES.mine.Learner.Network.Hidden") == (
        "policies.mine.learner.network.hidden"
    )


@pytest.mark.parametrize(
    ("settings", "policies", "expected"),
    [
        ({"agenda.epsilon": 0.5}, ["scratch", "plr"], ["agenda.epsilon"]),
        ({"agenda.epsilon": 0.5}, ["scratch", "walk"], []),
        ({"Agenda.Epsilon": 0.5, "agenda.options.x": 1}, [undeclared], []),
        ({"agenda.options": {"pace": 1, "pase": 1}}, [my_policy], ["agenda.options.pase"]),
        ({"agenda.options.temperature": 1}, ["uniform", "plr"], []),
        ({"agenda.options.temperature": 1}, ["uniform", "adr"], ["agenda.options.temperature"]),
        ({"sources.share": 0.5, "sources.cap_steps": 9}, ["walk"], ["sources.share"]),
        ({"sources.share": 0.5, "sources.stop": "share"}, ["walk"], []),
        ({"learner.bandwidth": 1, "learner.alpha": 1}, ["walk"], ["learner.bandwidth"]),
        ({"learner.bandwidth": 1, "learner.values": "rbf"}, ["walk"], []),
        ({"learner.network.clip": 1}, [undeclared], ["learner.network.clip"]),
        ({"agenda.budget_steps": 5, "seed": 2, "evaluation.episodes": 2}, ["scratch"], []),
        ({"policies.auto.learner.alpha": 1}, ["walk"], ["policies.auto.learner.alpha"]),
        ({"policies.auto.learner.alpha": 1}, ["walk", "auto"], []),
    ],
)
def test_a_key_is_unread_if_no_arm_reads_it(settings, policies, expected):
    scenario = sim.load_scenario(PLAIN, settings)
    assert list(unread(settings, [(scenario, policy) for policy in policies])) == expected


def test_a_learner_given_in_python_may_read_any_key_of_its_table():
    settings = {"learner.bandwidth": 1}
    players = [(sim.load_scenario(PLAIN, settings), None)]
    assert unread(settings, players, own_learner=True) == {}
    with pytest.raises(sim.AgendaSimError, match=r'bandwidth would change nothing: .* "table"'):
        refuse_unread(settings, players)


def test_a_files_unread_keys_include_tables_for_policies_that_may_not_exist():
    tables = {"agenda": {"sequence": ["target"], "epsilon": 0}}
    tables["policies"] = {"scratch": {"agenda": {"reach": 2}}, "other": {"learner": {"alpha": 1}}}
    assert list(unread_in_file(sim.load_scenario(PLAIN | tables))) == [
        "agenda.sequence",
        "policies.scratch.agenda.reach",
        "policies.other",
    ]
