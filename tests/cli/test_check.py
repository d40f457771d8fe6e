import json

import pytest

MISTAKES = [
    # What follows line 1, the line to blame, and what the message must say.
    ("[lerner]", 2, "did you mean 'learner'?"),
    ("[learner]\nalpah = 0.1", 3, "learner.alpah: unknown key 'alpah'; did you mean 'alpha'?"),
    ("[learner]\nalpha = 2", 3, "learner.alpha: should be less than or equal to 1, found 2"),
    ('[learner]\n"alpha" = nan', 3, "should be a finite number"),
    ("[learner]\nalpha = true", 3, "cannot be true or false"),
    ("[learner]\nalpha = 0.2\nAlpha = 0.3", 3, "given twice"),
    ('[learner]\nvalues = "tabel"', 3, "did you mean 'table'?"),
    ('[learner]\nalgorithm = "qlearning"', 3, "did you mean 'q-learning'?"),
    ('learner = "sarsa"', 2, "should be a table, found 'sarsa'"),
    ("alpha = 0.1", 2, "it belongs in [learner]"),
    ("[agenda]\nseed = 4", 3, "it belongs at the top of the file"),
    ("[agenda]\nbudget = 5", 3, "did you mean 'budget_steps'?"),
    ("[agenda]\nbudget_steps = 1.5", 3, "should be a valid integer"),
    ('[agenda]\npolicy = "wlak"', 3, "did you mean 'walk'?"),
    ('[agenda]\npolicy = "gone.py:mine"', 3, "there is no file"),
    ('[agenda]\npolicy = "sequence"', 2, "needs a list of tasks"),
    ('[agenda]\nthreshold = "best"', 3, 'should be a return or "optimal"'),
    ('[agenda]\nstart = "trget"', 3, "did you mean 'target'?"),
    ("[target]\nwidht = 3", 3, "did you mean 'width'?"),
    ("[target]\nwidth = 1001", 3, "less than or equal to 1000"),
    ("[target]\nwidth = 9\nWIDTH = 8", 3, "given twice"),
    ("[target]\nwidth = 3\nheight = 3", 2, "a 3×3 grid has room for"),
    ('[target]\nmap = """\nS..\n.XT"""', 3, "row 2, column 2: expected one of"),
    ('[target]\nmap = """\nS..\n.T"""', 3, "row 2 has 2 cells, but row 1 has 3"),
    ('[target]\nmap = "SPT"', 3, "unsolvable"),
    ('[target]\nmap = "S.T"\nwidth = 3', 4, "cannot stand beside a map"),
    (f'[target]\nmap = "S{"." * 999}T"', 3, "at most 1000 cells on a side"),
    ('[target]\nmap_file = "gone.txt"', 3, "No such file"),
    ('[target]\nmap_file = "bad.txt"', 3, "map_file: bad.txt: row 1, column 2"),
    ('[target]\nmap_file = "maps\\new.txt"', 3, "write a path with /"),
    ("[pool]\nwidth = []", 3, "should be a value or a list"),
    ("[pool]\nwidth = [4, 0]", 3, "greater than or equal to 1, found 0"),
    ("[tasks]\nwidth = 9", 2, "write [[tasks]]"),
    ("[[task]]", 2, "did you mean 'tasks'?"),
    ("[[tasks]]\n[[tasks]]\npit = 3", 4, "tasks[2].pit: unknown key 'pit'; did you mean 'pits'?"),
    ('[[tasks]]\nname = "a"\n[[tasks]]\nname = "a"', 5, "another task is named 'a'"),
    ('[[tasks]]\n[curriculum]\nedges = [["task-1", "targt"]]', 4, "did you mean 'target'?"),
    ('[expect]\nmost_trained = "tagret"', 3, "did you mean 'target'?"),
    ("[policies.atuo]", 2, "did you mean 'auto'?"),
    ("[policies.auto.learner]\nalpah = 1", 3, "did you mean 'alpha'?"),
    ("[policies.auto]\nseed = 2", 3, "must be the same for every policy"),
]
SYNTAX = [
    ("description = first try", 'put text in "quotes"'),
    ("description = “first”", "use straight quotes"),
    ("derive = True", "lower case"),
    ("learner.alpha = 0,5", "write a decimal as 0.5"),
    ("seed: 3", "write key = value"),
    ('target.map_file = "maps\\level.txt"', "write a path with /"),
]


@pytest.fixture
def refusal(tmp_path, monkeypatch, cli):
    """What `check` says of a file with that text, having refused it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_text("S?T")

    def check(text, *arguments, encoding="utf-8"):
        (tmp_path / "mine.toml").write_text(f'domain = "gridworld"\n{text}', encoding)
        status, out, err = cli("check", "mine.toml", *arguments)
        assert (status, out) == (2, "")
        return err

    return check


@pytest.mark.parametrize(("text", "line", "message"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_a_mistake_is_named_with_its_file_and_line(refusal, text, line, message):
    said = refusal(text)
    assert f"error: mine.toml, line {line}: " in said
    assert message in said


@pytest.mark.parametrize(("text", "hint"), SYNTAX)
def test_what_is_not_toml_is_shown_with_a_hint(refusal, text, hint):
    said = refusal(text)
    assert all(part in said for part in ("mine.toml", "line 2", text, hint))


@pytest.mark.parametrize("text", ["seed = " + "9" * 5_000, "x = " + "[" * 5_000], ids=len)
def test_text_that_overwhelms_the_toml_parser_is_refused(refusal, text):
    assert "not valid TOML" in refusal(text)


def test_a_file_in_another_encoding_is_refused_with_the_remedy(refusal):
    assert "save it as UTF-8" in refusal("", encoding="utf-16")


def test_a_mistake_in_an_override_is_not_blamed_on_the_file(refusal):
    assert "as overridden" in refusal("[learner]\nalpha = 0.1", "--set", "learner.alpha=7")


def test_a_key_cannot_send_codes_to_the_terminal(refusal):
    assert "\x1b" not in refusal('"\\u001b]0;x" = 1')


def test_an_unknown_scenario_gets_the_nearest_name(cli):
    status, _, err = cli("check", "gridworld-papre")
    assert status == 2
    assert "did you mean 'gridworld-paper'?" in err


def test_a_valid_scenario_is_summed_up_without_training(cli, monkeypatch):
    monkeypatch.setattr("agenda_sim.learning.td.learner.TDLearner.train", None)
    status, out, _ = cli("check", "gridworld-search", "--set", "learner.alpha=0.5", "--json")
    found = json.loads(out)
    assert (status, found["policy"], found["settings"]["learner"]["alpha"]) == (0, "search", 0.5)
