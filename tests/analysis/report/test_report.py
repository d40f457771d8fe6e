import csv
import re
from html.parser import HTMLParser

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.analysis.compare.outcome import Outcome
from agenda_sim.analysis.report.curves import offset_curve
from agenda_sim.analysis.report.report import write_report
from agenda_sim.analysis.report.task_space import by_distance

SCRIPT, FORMULA = r"<script>alert($\x$)</script>", "=SUM(A1) & 5%"
SCENARIO = {
    "domain": "gridworld",
    "target": {"width": 4, "height": 4, "pits": 1, "fires": 0},
    "tasks": [{"name": SCRIPT, "width": 3, "height": 3}],
    "agenda": {"policy": "curriculum", "budget_steps": 5_000, "threshold": "optimal"},
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    arms = [sim.Arm("curriculum", SCRIPT), sim.Arm("scratch", FORMULA)]
    sim.compare(SCENARIO, arms, seeds=3, jobs=1, out=folder)
    write_report(folder)
    return folder


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_page_holds_its_figures_and_each_is_also_a_pdf(folder):
    names = "ranking curves reached time-on-tasks task-matrix task-space task-returns distance"
    assert [link[:18] for link in Page(folder / "report.html").links] == ["data:image/svg+xml"] * 9
    for name in (*names.split(), "curriculum"):
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_names_stay_text_in_the_page_the_csv_and_the_latex(folder):
    page = Page(folder / "report.html")
    assert "script" not in page.tags
    assert {SCRIPT, FORMULA} <= set(page.texts)
    for name in "runs.csv", "summary.csv":
        assert {row["arm"] for row in rows_of(folder / name)} == {"scratch", SCRIPT, f"'{FORMULA}"}
    latex = (folder / "table.tex").read_text(encoding="utf-8")
    assert r"=SUM(A1) \& 5\% &" in latex
    assert r"alert(\$\textbackslash{}x\$)" in latex
    assert {len(re.findall(r"(?<!\\)&", line)) for line in latex.splitlines()} == {0, 4}


def test_the_csv_holds_each_runs_figures(folder):
    steps = [sim.run(SCENARIO, "scratch", seed).total_steps for seed in (1000, 1001, 1002)]
    assert [int(row["steps"]) for row in rows_of(folder / "runs.csv")[:3]] == steps
    assert float(rows_of(folder / "summary.csv")[0]["mean_steps"]) == pytest.approx(np.mean(steps))


def test_scenarios_without_a_threshold_get_a_report_though_an_arm_always_fails(tmp_path):
    endless = SCENARIO | {"tasks": [], "agenda": {"budget_steps": 500}}
    sim.compare([endless, endless], [lambda agenda: 1 / 0], seeds=2, jobs=1, out=tmp_path)
    assert {"scenarios.pdf", "training-2.pdf"} <= {path.name for path in write_report(tmp_path)}
    assert "every run failed" in Page(tmp_path / "report.html").texts


def test_a_recording_gets_a_report(tmp_path):
    result = sim.run(SCENARIO, "scratch", out=tmp_path)
    write_report(tmp_path)
    assert [row["digest"] for row in rows_of(tmp_path / "runs.csv")] == [result.digest]


def test_a_curve_starts_after_the_mean_steps_on_sources_and_keeps_its_last_return():
    early = Outcome(0, 200, True, 200, 100, curve=[(0, 100, -8.0), (100, 100, 4.0)])
    late = Outcome(1, 700, True, 700, 300, curve=[(0, 300, -2.0), (400, 300, 4.0)])
    steps, returns = offset_curve([early, late])
    assert steps[0] == 200
    assert np.interp([200, 450], steps, returns.mean(axis=0)).tolist() == [-5, 1]


def test_distance_is_counted_from_each_runs_most_trained_task():
    graph = {"edges": [("a", "b"), ("b", "c")]}
    at_end = Outcome(0, 0, None, 0, tasks={"a": (9, 10.0), "b": (1, 6.0), "c": (1, 2.0)})
    in_middle = Outcome(1, 0, None, 0, tasks={"a": (1, 1.0), "b": (9, 7.0), "c": (1, 3.0)})
    np.testing.assert_equal(by_distance([at_end, in_middle], graph), [[10, 6, 2], [7, 2, np.nan]])
