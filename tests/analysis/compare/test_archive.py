import json

import pytest

import agenda_sim as sim

POLICY = """
from pathlib import Path

FIRST = {"a", "b", "c"}

class Plan:
    steps = 30

def length():
    return Plan.steps

def mine(agenda):
    log = Path(__file__).with_name("log")
    with log.open("a") as file:
        file.write(".")
    if log.read_text() == "." * 4:
        raise KeyboardInterrupt
    agenda.move(min(FIRST))
    agenda.train(steps=length())
    agenda.move(agenda.target)
    agenda.train()
"""


@pytest.fixture
def compare(small, tmp_path):
    (tmp_path / "mine.py").write_text(POLICY)
    (tmp_path / "log").write_text("." * 4)

    def call(**keywords):
        defaults = {"seeds": 6, "jobs": 1, "out": tmp_path / "out"}
        return sim.compare(small, f"{tmp_path}/mine.py:mine", **defaults | keywords)

    return call


def digests(comparison):
    return [[run.digest for run in runs] for runs in comparison.outcomes["scenario"].values()]


@pytest.mark.slow
def test_an_interrupted_comparison_plays_only_the_runs_that_are_left(compare, tmp_path):
    whole = compare(out=None)
    (tmp_path / "log").write_text("")
    with pytest.raises(KeyboardInterrupt):
        compare()
    with pytest.raises(sim.AgendaSimError, match="lacks some runs"):
        sim.load_comparison(tmp_path / "out")
    assert digests(compare()) == digests(whole)
    assert len((tmp_path / "log").read_text()) == 6 + 1
    assert digests(sim.load_comparison(tmp_path / "out")) == digests(whole)


def test_a_line_cut_short_is_played_again(compare, tmp_path):
    whole, runs = compare(), tmp_path / "out" / "runs.jsonl"
    runs.write_bytes(runs.read_bytes()[:-25])
    assert digests(compare()) == digests(whole)
    assert len([json.loads(line) for line in runs.read_text().splitlines()]) == 12


def test_more_seeds_extend_a_finished_comparison(compare, tmp_path):
    compare(seeds=2)
    assert compare(seeds=5).arms["scratch"].runs == 5
    assert len((tmp_path / "log").read_text()) == 4 + 5


@pytest.mark.parametrize(
    ("old", "new"),
    [("= 30", "= 31"), ("min(", "max("), ('"a", ', ""), (".steps\n", ".steps + 1\n")],
)
def test_runs_of_an_edited_policy_are_never_mixed_in(compare, tmp_path, old, new):
    compare(seeds=1)
    (tmp_path / "mine.py").write_text(POLICY.replace(old, new))
    with pytest.raises(sim.AgendaSimError, match="holds another comparison"):
        compare()


@pytest.mark.parametrize(
    "change", [{"overrides": {"learner.alpha": 1}}, {"tune": {"learner.alpha": [1]}}]
)
def test_another_comparison_is_refused_and_nothing_is_lost(compare, tmp_path, change):
    compare(seeds=1)
    before = {path: path.read_bytes() for path in (tmp_path / "out").glob("*.json*")}
    with pytest.raises(sim.AgendaSimError, match="holds another comparison"):
        compare(**change)
    assert {path: path.read_bytes() for path in before} == before


def test_a_folder_with_other_files_is_left_alone(compare, tmp_path):
    with pytest.raises(sim.AgendaSimError, match="holds other files"):
        compare(out=tmp_path)


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), ('{"format": 99}', "newer")])
def test_a_header_that_cannot_be_read_says_why(tmp_path, text, message):
    (tmp_path / "comparison.json").write_text(text)
    with pytest.raises(sim.AgendaSimError, match=message):
        sim.load_comparison(tmp_path)
