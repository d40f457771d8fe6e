import pytest
from rich.cells import cell_len

from agenda_sim.engine import events
from agenda_sim.learning.tally import TaskFigures
from agenda_sim.runs.runner import Run
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.tasks.picture import Tile
from agenda_sim.tui.playing.pace import Pace
from agenda_sim.tui.playing.run_view import RunView
from agenda_sim.tui.text.wording import short
from agenda_sim.tui.widgets.canvas import Canvas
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


def test_the_view_keeps_only_the_latest_added_tasks(corridors, monkeypatch):
    monkeypatch.setattr("agenda_sim.tui.playing.run_view.TASKS_KEPT", 10)
    run_view = RunView(load_scenario(corridors).graph)
    for step in range(100):
        run_view.add(events.Added(step, f"new{step}", {}, None, ()))
        for name in ("new0", f"new{step}"):
            run_view.add(events.Bout(step, name, "mastered", 1, 1, 1, 0, 0, [0], False))
    kept = {"new0", *(f"new{step}" for step in range(91, 100))}
    assert run_view.added.keys() == run_view.tasks.keys() == run_view.learned == kept


def test_the_view_shares_a_running_mix_out_and_then_takes_its_figures(corridors):
    run_view = RunView(load_scenario(corridors).graph)
    run_view.add(events.Began(0, "two", {}, None, {"two": 3, "five": 1}))
    assert (run_view.mix["two"], run_view.steps_on("five", 100)) == (0.75, 25)
    figures = {"two": TaskFigures(40, 20, 15, 0, 0), "five": TaskFigures(60, 0, 0, 0, 0)}
    run_view.add(events.Bout(100, "two", "steps", 100, 20, 15, 0, 0, [], False, figures))
    assert [task.success_rate for task in run_view.tasks.values()] == [0.75, None]
    assert run_view.steps_on("five", 100) == 60
