import math
from itertools import combinations

import pytest
from rich.cells import cell_len

from agenda_sim.engine import events
from agenda_sim.runs.runner import Run
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.tasks.picture import Tile
from agenda_sim.tasks.task import Task
from agenda_sim.tui.playing.pace import Pace
from agenda_sim.tui.playing.run_view import RunView
from agenda_sim.tui.text.wording import short
from agenda_sim.tui.widgets.canvas import Canvas
from agenda_sim.tui.widgets.heat_map import grid_of
from agenda_sim.tui.widgets.layout import place, route, shape_of
from agenda_sim.tui.widgets.sprites import enlarged


@pytest.mark.parametrize("length", [3_000, 90_000, 30_000_000, 10**10])
def test_the_default_pace_takes_about_a_minute(length):
    pace, steps, frames = Pace(length), 0, 0
    while steps < length:
        steps, frames = steps + pace.due(steps, 1 / 15), frames + 1
    assert 50 < frames / 15 < 65


@pytest.mark.parametrize(
    ("number", "text"),
    [(0, "0"), (-0.0, "0"), (0.256, "0.26"), (999.6, "1k"), (-12_345, "-12.3k"), (999_999, "1M")],
)
def test_numbers_are_short(number, text):
    assert short(number) == text


@pytest.mark.parametrize("text", ["\x1b[31mred\x07", "迷路迷路迷路", "e\u0301\n"])
@pytest.mark.parametrize("start", [-1, 0, 1, 2])
def test_any_text_keeps_a_row_printable_and_its_width(text, start):
    canvas = Canvas(8, 1)
    canvas.write(start, 0, text)
    canvas.write(3, 0, "x")
    row = "".join(mark for mark, _ in canvas.rows[0])
    assert (cell_len(row), row.isprintable()) == (8, True)


def test_a_wall_runs_on_when_it_is_enlarged():
    assert [row[0][0] for row in enlarged(Tile("╭─"), 3)] == ["      ", "  ╭───", "  │   "]


def test_an_edge_bends_around_a_task_that_it_does_not_join():
    dots = route((2, 5), (30, 5), [(16, 5)], (40, 12))
    cells = [(x // 2, y // 4) for x, y in dots]
    assert (cells[0], cells[-1]) == ((2, 5), (30, 5))
    assert (16, 5) not in cells


def test_the_layout_is_stable_and_keeps_tasks_apart_on_a_small_screen():
    def spots():
        graph = load_scenario("gridworld-paper").graph.graph
        return list(place(shape_of(graph), 0, 0, 32, 8).values())

    assert spots() == spots()
    assert min(math.dist(a, b) for a, b in combinations(spots(), 2)) >= 1


def test_the_view_counts_the_steps_that_the_result_does(corridors):
    def sampling(agenda):
        for task in agenda.tasks:
            agenda.move(task)
            agenda.train(episodes=3)
            agenda.evaluate(agenda.target)

    run_view = RunView(load_scenario(corridors).graph)
    result = Run(load_scenario(corridors), sampling, listeners=[run_view.add]).play()
    assert {n: t.steps for n, t in run_view.tasks.items()} == {
        n: t.steps for n, t in result.tasks.items()
    }


def test_the_view_of_a_long_run_stays_small(corridors):
    run_view = RunView(load_scenario(corridors).graph)
    for step in range(30_000):
        task = "ab"[step % 2]
        run_view.add(events.Moved(step, task, [task], 0, False))
        run_view.add(events.Began(step, task, {}, None))
        run_view.add(events.Bout(step + 1, task, "steps", 1, 1, 1, 0, 0, [0], False))
    assert len(run_view.decisions) + len(run_view.switches) + len(run_view.tasks["a"].curve) < 5_000


def test_amounts_grow_upwards_on_the_heat_map_as_on_the_graph():
    tasks = [Task(f"{w}x{h}", {"width": w, "height": h}) for w in (1, 2, 3) for h in (4, 5)]
    grid = grid_of(tasks)
    assert (grid.rows, grid.places[tasks[0]], grid.places[tasks[-1]]) == (
        ["5", "4"],
        (0, 1),
        (2, 0),
    )
