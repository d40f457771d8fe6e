"""One sentence on where the agent is, and whether it is getting better."""

import math

from ...engine.settings import Threshold
from ...scenario.scenario import Scenario
from ..playing.playback import Playback
from ..playing.run_view import RunView, TaskView
from ..widgets.canvas import Span
from .palette import Palette
from .wording import counted, short

_GAP = " · "


def headline(
    scenario: Scenario, playback: Playback, scratch: RunView | None, palette: Palette
) -> list[Span]:
    run_view = playback.run_view
    if playback.error:
        return [("The run stopped. ", f"bold {palette.bad}"), (playback.error, palette.text)]
    if run_view.ended:
        return _outcome(scenario, run_view, scratch, palette)
    if run_view.manual_task and run_view.here:
        manual_task = "You have the wheel", f"bold {palette.trail}"
        spans = [
            manual_task,
            (" (b hands it back): ", palette.text),
            (run_view.manual_task, f"bold {palette.agent}"),
        ]
        return spans + _trend(run_view.tasks.get(run_view.manual_task), palette)
    if (here := run_view.here) is None or not (playback.steps or playback.resting):
        return [("Starting… a game's first run compiles it, which takes a moment.", palette.muted)]
    on_target = here == scenario.target.name
    spans = [("Training on ", palette.text)]
    spans.append(("the target" if on_target else here, f"bold {palette.agent}"))
    spans += _trend(run_view.tasks.get(here), palette)
    if goal := scenario.threshold:
        spans.append((f"{_GAP}target {_distance(goal, run_view)}", palette.muted))
    elif best := _best_paying(run_view):
        spans.append((f"{_GAP}best so far: {best}", palette.muted))
    if run_view.learned:
        learned = counted(len(run_view.learned), "task")
        spans += [(_GAP, palette.muted), (f"{learned} learned", palette.good)]
    return spans


def _distance(goal: Threshold, run_view: RunView) -> str:
    checks = run_view.checks.get(run_view.graph.target.name)
    last = checks[-1] if checks else None
    if goal.mean_return is not None:
        score = f"scores {short(last.mean_return)}, " if last else ""
        return f"{score}needs {short(goal.mean_return)}"
    score = f"is won {last.success_rate:.0%}, " if last else ""
    return f"{score}needs {goal.success_rate:.0%} won"


def _trend(task: TaskView | None, palette: Palette) -> list[Span]:
    if task is None or task.latest is None:
        return []
    spans = [(f"{_GAP}return ", palette.muted), (short(task.latest), f"bold {palette.text}")]
    first = task.curve[0][1]
    if not math.isclose(first, task.latest, rel_tol=0.05):
        arrow, colour = ("▲", palette.good) if task.latest > first else ("▼", palette.bad)
        spans.append((f" {arrow} from {short(first)}", colour))
    return spans


def _best_paying(run_view: RunView) -> str | None:
    paid = {
        name: task.latest for name, task in run_view.tasks.copy().items() if task.latest is not None
    }
    return max(paid, key=paid.__getitem__, default=None)


def _outcome(
    scenario: Scenario, run_view: RunView, scratch: RunView | None, palette: Palette
) -> list[Span]:
    assert run_view.ended
    steps = run_view.ended.step
    if scenario.threshold is None:
        most = max(run_view.tasks, key=lambda name: run_view.tasks[name].steps, default=None)
        found = f"  Most trained: {most}{_GAP}best lately: {_best_paying(run_view)}" if most else ""
        return [("Finished.", f"bold {palette.good}"), (found, palette.text)]
    if run_view.ended.reached:
        spans = [(f"Reached the threshold in {steps:,} steps.", f"bold {palette.good}")]
    else:
        spans = [(f"Missed the threshold after {steps:,} steps.", f"bold {palette.bad}")]
    if scratch and scratch.ended:
        did = "took" if scratch.ended.reached else "missed it after"
        spans.append((f"  Scratch {did} {scratch.ended.step:,} with this seed.", palette.text))
    return spans
