import pickle

import pytest
from small_runs import GRIDS

from agenda_sim.errors import AgendaSimError
from agenda_sim.runs.runner import run
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.scenario.tables import parse_assignments

MAZE = "S.P\n...\n..T"
TEXT = f'''domain = "gridworld"
[target]
map = """
{MAZE}
"""
[[tasks]]
name = "tiny"
map = "S.T"
[learner]
algorithm = "sarsa"
[agenda]
policy = "sequence"
sequence = ["tiny"]
threshold = "optimal"
'''
AS_SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "    " + text.replace("\n", "\n    "),
    "tabs": lambda text: "\t" + text.replace("\n", "\n\t"),
    "no last newline": str.rstrip,
    "upper case": str.upper,
    "lower case": str.lower,
}


def names(scenario):
    return [task.name for task in scenario.graph.pool]


def drawn(scenario):
    game = scenario.domain.game(scenario.target)
    return game.to_map(game.first_state())


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_a_scenario_means_the_same_however_an_editor_saves_it(tmp_path, saved):
    (path := tmp_path / "mine.toml").write_bytes(saved(TEXT).encode())
    result = run(path)
    assert drawn(result.scenario) == MAZE
    assert result.scenario.file.learner.algorithm == "sarsa"
    assert result.scenario.threshold.mean_return == 200 - 3
    assert [name.lower() for name in result.walk] == ["tiny", "target"]


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
@pytest.mark.parametrize(
    ("domain", "text"),
    [
        ("gridworld", MAZE),
        ("blockdude", ".....\n.....\n>B.#E\n#####"),
        ("pacman", "%%%%%%\n%P .o%\n%G%..%\n%%%%%%"),
    ],
)
def test_a_map_file_means_the_same_however_an_editor_saves_it(tmp_path, domain, text, saved):
    (tmp_path / "my maps").mkdir()
    (tmp_path / "my maps" / "level.txt").write_bytes(saved(text + "\n").encode())
    path = tmp_path / "mine.toml"
    path.write_text(f"domain = '{domain}'\nderive = false\ntarget.map_file = 'my maps\\level.txt'")
    assert drawn(load_scenario(path)) == text


def test_only_the_domain_is_required():
    scenario = load_scenario({"domain": "gridworld"})
    assert (scenario.target.descriptor["width"], scenario.threshold) == (10, None)
    assert scenario.graph.pool
    assert all(task.derived for task in scenario.graph.pool)


def test_a_pool_multiplies_out_and_takes_the_rest_from_the_target():
    scenario = load_scenario(GRIDS, {"pool": {"width": [1, 5, 5], "height": [4, 5]}})
    assert names(scenario) == ["w5-h4"]
    descriptor = {"width": 5, "height": 4, "pits": 2, "fires": 0, "treasures": 1}
    assert scenario.graph.task("W5-H4").descriptor == descriptor
    assert [name for name, _ in scenario.skipped] == ["w1-h4", "w1-h5", "w5-h5"]
    assert scenario.skipped[-1].reason == "equal to the target"


def test_derive_adds_sources_cut_from_the_target_after_those_given():
    given, cut = names(load_scenario(GRIDS)), names(load_scenario(GRIDS, {"pool": None}))
    assert names(load_scenario(GRIDS, {"derive": True})) == given + cut
    assert names(load_scenario(GRIDS, {"pool": None, "derive": False})) == []


def test_a_pool_of_ten_thousand_tasks_loads():
    sides = list(range(6, 106))
    assert len(names(load_scenario(GRIDS, {"pool": {"width": sides, "height": sides}}))) == 10_000


def test_a_pool_past_the_limit_is_refused_before_any_task_is_made():
    pool = {key: list(range(1, 1001)) for key in ("width", "height", "pits", "fires")}
    with pytest.raises(AgendaSimError, match="1,000,000,000,000 tasks; the limit is 20,000"):
        load_scenario(GRIDS, {"pool": pool})


def test_overrides_are_read_as_toml_or_else_as_text():
    given = ["Learner.Alpha=0.5", "agenda.policy=plr", "pool.width=[3]", "agenda.epsilon=none"]
    scenario = load_scenario(GRIDS, parse_assignments(given))
    assert (scenario.file.learner.alpha, scenario.file.agenda.policy) == (0.5, "plr")
    assert (names(scenario), scenario.file.agenda.epsilon) == (["w3-h3", "w3-h4"], None)


def test_a_map_given_as_an_override_replaces_the_targets_features():
    assert drawn(load_scenario(GRIDS, {"target.map": MAZE})) == MAZE


def test_a_policy_plays_with_its_own_table_but_an_override_wins():
    table = GRIDS | {"policies": {"Scratch": {"learner": {"alpha": 0.7, "gamma": 0.5}}}}
    for policy, overrides, expected in [
        ("scratch", {}, (0.7, 0.5)),
        ("search", {}, (0.1, 0.99)),
        ("scratch", {"learner.alpha": 0.1}, (0.1, 0.5)),
        ("scratch", {"learner": {"gamma": 0.9}}, (0.7, 0.9)),
    ]:
        learner = run(table, policy, overrides=overrides).scenario.file.learner
        assert (learner.alpha, learner.gamma) == expected


def test_a_scenario_sent_to_a_worker_needs_no_files(tmp_path):
    (level := tmp_path / "level.txt").write_text(MAZE)
    scenario = load_scenario({"domain": "gridworld", "target": {"map_file": str(level)}})
    level.unlink()
    assert drawn(pickle.loads(pickle.dumps(scenario))) == MAZE


def test_a_file_of_too_many_tasks_is_refused_before_it_is_parsed(tmp_path):
    (path := tmp_path / "mine.toml").write_text("not TOML\n" + "[[tasks]]\n" * 20_001)
    with pytest.raises(AgendaSimError, match="20,001 tasks; the limit is 20,000"):
        load_scenario(path)


def test_a_file_named_without_its_suffix_is_suggested(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(TEXT)
    with pytest.raises(AgendaSimError, match=r"did you mean 'mine\.toml'"):
        load_scenario("mine")


@pytest.mark.parametrize("key", ["threshold", "success_rate"])
def test_no_policy_may_have_an_easier_threshold_than_those_it_is_compared_with(key):
    with pytest.raises(AgendaSimError, match=f"{key}: must be the same for every policy"):
        load_scenario(GRIDS | {"policies": {"walk": {"agenda": {key: 0.5}}}})
