"""What a reader of a paper would object to in a figure."""

import itertools

import msgspec
import networkx as nx
import numpy as np
import pytest
from matplotlib.collections import PolyCollection, QuadMesh
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

import agenda_sim as sim
from agenda_sim.analysis.compare.course import PARTS
from agenda_sim.analysis.compare.findings import Design
from agenda_sim.analysis.compare.journal import Journal
from agenda_sim.analysis.compare.outcome import Outcome, Score

GRID = {
    "domain": "gridworld",
    "target": {"width": 5, "height": 5, "pits": 0, "fires": 0},
    "pool": {"width": [2, 3, 4], "height": [2, 3]},
    "agenda": {"budget_steps": 240},
}


def of_runs(*runs):
    outcomes = [Outcome(seed, critical_steps=0, **run) for seed, run in enumerate(runs)]
    return sim.Comparison(Design(0, len(runs), {"a": "a"}, {"s": {"a": ""}}, {}), Journal(outcomes))


def quarters(first):
    def policy(agenda):
        agenda.move(agenda.pool[first])
        agenda.train(steps=60)
        agenda.move(agenda.target)
        agenda.train()

    return policy


def test_a_band_of_success_stays_between_none_and_all():
    tests = [{"t": Score(0, won, curve=[(0, 0, 0), (9, 0, won)])} for won in (0, 1, 1)]
    figure = of_runs(*({"steps": 9, "reached": None, "tests": each} for each in tests)).plot()
    [band] = figure.findobj(PolyCollection)
    heights = band.get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == (0, 1)


def test_a_curve_stops_with_its_last_run_and_missed_runs_never_count_as_finished():
    quick = [{"steps": n, "reached": True, "curve": [(0, 0, 0), (n, 0, 1)]} for n in (10, 30)]
    assert max(line.get_xdata().max() for line in of_runs(*quick).plot().axes[0].lines) == 30
    [line] = of_runs(*quick, {"steps": 99, "reached": False}).plot("reached").axes[0].lines
    assert line.get_xydata().tolist() == [[0, 0], [10, 1 / 3], [30, 2 / 3], [99, 2 / 3]]


def test_nine_arms_share_one_colour_scale_in_a_figure_that_fits_a_page():
    arms = [sim.Arm(quarters(number % 6), f"arm {number}") for number in range(9)]
    figure = sim.compare(GRID, arms, 1, jobs=1).plot("task-returns")
    meshes = [axes.findobj(QuadMesh)[0] for axes in figure.axes if axes.get_title("left")]
    assert len(meshes) == 9
    assert len({mesh.get_clim() for mesh in meshes}) == 1
    assert figure.get_figheight() < 7


def test_the_matrix_shows_when_each_task_was_trained():
    shares = sim.run(GRID, quarters(0)).plot("task-matrix").axes[0].findobj(QuadMesh)[0].get_array()
    early = np.arange(PARTS) < PARTS / 4
    np.testing.assert_equal(shares.filled(0), [early, ~early])


def test_no_edge_of_a_curriculum_crosses_a_task():
    names = [task.name for task in sim.load_scenario(GRID).tasks]
    edges = [list(edge) for edge in itertools.combinations(names, 2)][::2]
    edges += [[name, "target"] for name in names[:-1] if [name, "target"] not in edges]
    [axes] = sim.run(GRID | {"curriculum": {"edges": edges}}, "scratch").plot("curriculum").axes
    boxes = [box.get_bbox().padded(-0.1) for box in axes.findobj(FancyBboxPatch) if box.axes]
    arrows = axes.findobj(FancyArrowPatch)
    assert (len(arrows), len(boxes)) == (nx.DiGraph(edges).number_of_edges(), len(names))
    for arrow, box in itertools.product(arrows, boxes):
        for curve, _ in arrow.get_path().iter_bezier():
            assert not box.count_contains(curve(np.linspace(0, 1, 20)))


def test_the_outcome_of_a_run_that_makes_many_tasks_is_small_and_still_places_every_step():
    def inventor(agenda):
        for seed in range(750):
            agenda.move(agenda.add_task(width=2 + seed // 50, height=2, layout_seed=seed))
            agenda.train(steps=4)

    space = {"width": {"min": 2, "max": 16}, "height": {"min": 2, "max": 5}}
    scenario = GRID | {"pool": space, "agenda": {"budget_steps": 3_000}}
    found = sim.compare(scenario, [], 1, baseline=inventor, jobs=1)
    [outcome] = found.outcomes["scenario"]["inventor"]
    assert len(msgspec.json.encode(outcome)) < 30_000
    assert sum(region.steps for region in outcome.course.regions) == 3_000
    [widths] = [
        axes for axes in found.plot("time-on-tasks").axes if axes.get_title("left") == "width"
    ]
    assert widths.lines[0].get_ydata()[[0, -1]] == pytest.approx([2, 16], abs=0.5)


def test_one_deep_dip_does_not_raise_the_band_above_every_run():
    curves = [[(0, 0, -900 * (seed == 0)), (5, 0, 0), (9, 0, 100)] for seed in range(10)]
    figure = of_runs(*({"steps": 9, "reached": None, "curve": each} for each in curves)).plot()
    steps, heights = figure.findobj(PolyCollection)[0].get_paths()[0].vertices.T
    assert heights[steps < 5].max() == 0


def test_curves_show_the_threshold_and_added_tasks_share_a_row():
    def adding(agenda):
        for width in 6, 7:
            agenda.move(agenda.add_task(width=width))
            agenda.train(steps=120)

    arms, overrides = [quarters(0), adding], {"agenda.threshold": 193}
    found = sim.compare(GRID, arms, seeds=2, jobs=1, overrides=overrides)
    assert list(found.plot("curves").axes[0].lines[-1].get_ydata()) == [193, 193]
    rows = [label.get_text() for label in found.plot("task-matrix").axes[0].get_yticklabels()]
    assert rows == ["added tasks", "w2-h2", "target"]
