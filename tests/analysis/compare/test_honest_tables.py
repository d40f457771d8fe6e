"""The tables say no more than the runs show. The outcomes here are written by hand."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import agenda_sim as sim
from agenda_sim.analysis.compare.findings import Design
from agenda_sim.analysis.compare.journal import Journal
from agenda_sim.analysis.compare.outcome import Outcome, Score
from agenda_sim.analysis.report.exports import latex_table, summary_csv

BUDGET = 1_000


def comparison(**arms):
    """Each arm is a list with the fields of each run. The first arm is the baseline."""
    outcomes = [
        Outcome(**{"steps": BUDGET, "reached": None, "critical_steps": 0} | run, seed=i, cell=arm)
        for arm, runs in arms.items()
        for i, run in enumerate(runs)
    ]
    baselines, keys = dict.fromkeys(arms, next(iter(arms))), {arm: arm for arm in arms}
    design = Design(0, len(outcomes) // len(arms), baselines, {"s": keys}, {})
    return sim.Comparison(design, Journal(outcomes))


def racing(*steps):
    return [{"steps": each, "reached": each < BUDGET} for each in steps * 5]


@pytest.mark.parametrize(
    ("base", "arm", "bound", "shown", "verdict"),
    [
        ((800, 800), (100, 100), None, "8.00×", "faster"),
        ((600, BUDGET), (100, 100), "lower", "≥ 8.00×", "faster"),
        ((200, 200), (600, BUDGET), "upper", "≤ 0.25×", "slower"),
        ((900, 900, 900), (50, 30, BUDGET), "upper", "≤ 2.50×", "faster within the budget"),
        ((BUDGET,) * 3, (100, 100, BUDGET), "neither", "unknown", "faster within the budget"),
    ],
)
def test_a_speedup_with_missed_runs_is_a_bound_everywhere(base, arm, bound, shown, verdict):
    found = comparison(base=racing(*base), arm=racing(*arm))
    figures = found.to_json()["arms"]["arm"]
    assert (figures["speedup_bound"], figures["verdict"]) == (bound, verdict)
    assert figures["speedup_is_bound"] == (BUDGET in base)
    assert f"  {shown}" in str(found)
    in_latex = shown.replace("≥", r"$\geq$").replace("≤", r"$\leq$").replace("×", r"$\times$")
    assert f"& {in_latex}" in latex_table(found)
    assert list(csv.DictReader(summary_csv(found).splitlines()))[1]["speedup_bound"] == (
        bound or ""
    )


def test_no_mean_is_taken_over_the_runs_that_happen_to_have_a_figure():
    lucky = {"reached": True, "first_return": 1.0, "final_return": 1.0}
    arms = comparison(
        all=[lucky, lucky | {"final_return": 0.0}], some=[lucky, {"reached": False}]
    ).arms
    assert arms["all"].final_return == 0.5
    assert (arms["some"].final_return, arms["some"].jump_start) == (None, None)


def test_an_evaluation_outranks_what_was_earned_in_training():
    def runs(final):
        return [{"mean_return": -final + i, "final_return": final + i} for i in range(5)]

    found = comparison(base=runs(0), easy=runs(-9), hard=runs(9))
    assert (found.ranked_by, found.ranking) == ("final_return", ["hard", "base", "easy"])
    assert (found.arms["easy"].verdict, found.arms["easy"].gain) == ("earns less", -9)


def test_tests_outrank_steps_and_have_students_interval_with_five_seeds():
    def runs(steps, rates):
        scores = [{"a": Score(0, rate - 0.1), "b": Score(0, rate + 0.1)} for rate in rates]
        return [{"steps": steps, "reached": True, "tests": each} for each in scores]

    good = [0.7, 0.8, 0.6, 0.75, 0.65]
    found = comparison(quick=runs(10, [0.1, 0.1, 0.1, 0.1, 0.6]), general=runs(900, good))
    arm = found.arms["general"]
    assert (found.ranking, arm.verdict) == (["general", "quick"], "wins more")
    assert arm.test_success_ci == pytest.approx(stats.t.interval(0.95, 4, 0.7, stats.sem(good)))
    assert found.arms["quick"].test_success_ci[0] == 0
    assert arm.tests["b"].success_rate == pytest.approx(np.mean(good) + 0.1)


@pytest.mark.parametrize("steps", [(123_456_789, 5), (5, 7)])
def test_no_name_or_number_is_cut_at_80_columns(steps):
    name = "learning-progress agenda.options.temperature=0.125"
    runs = [run | {"final_return": -12345.6, "seconds": 1.0} for run in racing(*steps)]
    text = str(comparison(base=racing(900, 950), **{name: runs}))
    assert max(map(len, text.splitlines())) <= 80
    assert {*name.split(), "-12,345.6", f"{np.mean(steps):,.0f}"} <= set(text.split())
    assert "…" not in text


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "kept")


def test_a_released_folder_gives_the_figures_that_it_gave_and_a_report(released, cli):
    found = sim.load_comparison(released)
    assert (found.arms["scratch"].mean_steps, round(found.arms["curriculum"].speedup, 2)) == (
        300,
        2.05,
    )
    assert cli("report", released)[0] == 0
    assert "made by version 0.1" in (released / "report.html").read_text("utf-8")


def test_new_runs_are_never_added_to_a_released_folder(released):
    before = {path: path.read_bytes() for path in released.iterdir()}
    with pytest.raises(sim.AgendaSimError, match="earlier agenda-sim"):
        sim.compare(released / "old.toml", seeds=4, jobs=1, out=released)
    assert {path: path.read_bytes() for path in before} == before
