from contextlib import asynccontextmanager

from textual.app import App

from agenda_sim.engine import events
from agenda_sim.graph.task_graph import CurriculumSettings, TaskGraph
from agenda_sim.learning.tally import TaskFigures
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.tasks.space import Range, TaskSpace
from agenda_sim.tasks.task import Task
from agenda_sim.tui.playing.run_view import RunView
from agenda_sim.tui.widgets.layout import layout_of
from agenda_sim.tui.widgets.routing import route
from agenda_sim.tui.widgets.task_panel import TaskPanel


def graph_of(descriptors, space=None):
    """The last descriptor is the target's."""
    tasks = [Task(f"t{i}", each, (1 + sum(each.values()),)) for i, each in enumerate(descriptors)]
    return TaskGraph(tasks[:-1], tasks[-1:], CurriculumSettings(), space)


def train(run_view, wins):
    """One bout on a mix of these tasks. A task has ten episodes, or none if its wins are None."""
    figures = {
        name: TaskFigures(10, 0 if won is None else 10, won or 0, 0.0, 0.0)
        for name, won in wins.items()
    }
    first = next(iter(wins))
    run_view.add(events.Moved(0, first, [first], 0, False))
    run_view.add(events.Bout(10, first, "steps", 10, 0, 0, 0, 0, [], False, figures))


@asynccontextmanager
async def drawn(run_view, size=(70, 16), **options):
    """The panel, and a function that gives the rows of one of its views."""
    app, panel = App(), TaskPanel(run_view.graph, **options)
    app.CSS = "GraphView, HeatMap { height: 100%; }"
    async with app.run_test(size=size) as pilot:
        await app.mount(panel)
        await pilot.pause()

        def rows(view):
            panel.show(run_view, 10)
            widget = panel.query_one(view)
            return [widget.render_line(y).text for y in range(size[1])]

        yield panel, rows


def test_an_edge_bends_around_a_task_that_it_does_not_join():
    cells = [(x // 2, y // 4) for x, y in route((2, 5), (30, 5), [(16, 5)], 40, range(12))]
    assert (cells[0], cells[-1]) == ((2, 5), (30, 5))
    assert (16, 5) not in cells


def test_amounts_grow_to_the_right_and_upwards():
    graph = graph_of([{"width": w, "height": h} for w in (1, 2, 3) for h in (4, 5)])
    layout = layout_of(graph)
    assert (layout.columns, layout.rows) == (["1", "2", "3"], ["5", "4"])
    assert (layout.spots[graph.tasks[0]], layout.spots[graph.target]) == ((0, 1), (2, 0))


def test_tasks_that_each_hold_the_last_wind_in_a_line():
    layout = layout_of(graph_of([{"width": n, "height": n} for n in range(1, 7)]))
    assert list(layout.spots.values()) == [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)]


def test_pieces_of_a_maze_stand_in_a_row_for_each_kind():
    layout = layout_of(load_scenario("pacman-agenda").graph)
    assert layout.rows == ["plain", "+ ghosts", "+ power_pills"]
    kinds = {(task.name.split("-")[0], row) for task, (_, row) in layout.spots.items()}
    assert kinds == {("pills", 0), ("ghosts", 1), ("power", 2), ("target", 2)}


async def test_a_task_with_no_finished_episode_is_not_drawn_as_untried():
    run_view = RunView(graph_of([{"width": n} for n in range(1, 5)]))
    train(run_view, {"t0": None, "t1": 3})
    run_view.add(events.Moved(10, "t3", ["t3"], 0, False))
    async with drawn(run_view, by_wins=True) as (panel, rows):
        assert "".join(m for m in "".join(rows("GraphView")[:-2]) if m in "◇◑◕●○◉") == "◇◑○◉"
        panel.next_colouring()
        assert "◇ no episode ended" in "".join(rows("GraphView"))
        panel.next_colouring()
        assert "steps 10" in "".join(rows("GraphView"))


async def test_an_open_space_shows_its_frontier_and_its_mix():
    run_view = RunView(graph_of([{"height": 12}], TaskSpace({"height": Range(1, 24)})))
    wins = {}
    for number in range(2_000):
        height = 1 + number % 16
        run_view.add(events.Added.of(0, Task(f"n{number}", {"height": height})))
        wins[f"n{number}"] = 10 if height <= 5 else 5 if height <= 7 else 0
    train(run_view, wins)
    run_view.add(events.Began(10, "n7", {}, None, mix={"n7": 99, "n13": 1}))
    async with drawn(run_view, size=(60, 16)) as (_, rows):
        cells = next(row for row in rows("HeatMap") if "✗" in row)
        assert "".join(cells.split()) == "●●◑◉✗★•✗····"  # heights 2, 4, … 24


async def test_added_tasks_that_have_no_cell_are_listed_below():
    run_view = RunView(graph_of([{"width": 9}]))
    for number in range(3):
        run_view.add(events.Added.of(0, Task(f"start-{number}", {"width": 9})))
    train(run_view, {"start-2": 0, "start-0": 10, "start-1": 0})
    async with drawn(run_view, by_wins=True) as (_, rows):
        assert "added ● ✗ ◉" in "".join(rows("GraphView"))


async def test_a_large_pool_shows_the_part_around_the_agent():
    run_view = RunView(graph_of([{"width": w, "height": h} for w in range(40) for h in range(30)]))
    train(run_view, {"t615": 10})
    async with drawn(run_view) as (panel, rows):
        assert "◉" in "".join(rows("GraphView")[:-2])
        assert "of 1,200 tasks" in panel.query_one("GraphView").border_title


async def test_a_small_panel_shows_all_of_an_open_space_in_fewer_rows():
    space = TaskSpace({"width": Range(1, 40), "height": Range(1, 40)})
    run_view = RunView(graph_of([{"width": 5, "height": 5}], space))
    async with drawn(run_view, size=(60, 8)) as (_, rows):
        labels = [row.split()[0] for row in rows("HeatMap") if "·" in row]
        assert labels == ["36", "26", "16", "6"]  # the middles of four parts
