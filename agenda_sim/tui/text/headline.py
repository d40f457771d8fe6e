"""The lines above a run: where the agent is, whether it is getting better, and its settings."""

import math

from ...scenario.scenario import Scenario
from ...tasks.task import TARGET
from ..playing.measure import Measure
from ..playing.playback import Playback
from ..playing.run_view import RunView, TaskView
from ..widgets.canvas import Span
from .palette import Palette
from .verdict import judge
from .wording import GAP, counted, short

COMPILING = "Compiling… The first run of a game takes a few seconds."


def headline(
    scenario: Scenario, playback: Playback, scratch: Playback | None, palette: Palette, live: bool
) -> list[Span]:
    """One sentence on how a run is going, or how it went."""
    run_view = playback.run_view
    if playback.error:
        return [("The run stopped. ", f"bold {palette.bad}"), (playback.error, palette.text)]
    if run_view.ended:
        return _outcome(scenario, run_view, scratch, palette)
    if not playback.started or (here := run_view.here) is None:
        return [(COMPILING, palette.muted)]
    if task := run_view.manual_task:
        control = "Manual control" + " (b ends it)" * live + ": ", f"bold {palette.trail}"
        return [
            control,
            (task, f"bold {palette.agent}"),
            *_trend(run_view.tasks.get(task), palette),
        ]
    doing = "Exploring from saved states of " if run_view.exploring else "Training on "
    spans = [(doing, palette.text), (place(run_view), f"bold {palette.agent}")]
    spans += [] if run_view.mix else _trend(run_view.tasks.get(here), palette)
    measure = Measure.deciding(scenario)
    if measure.kind == "training":
        best = _best_paying(run_view)
        spans += [(f"{GAP}best so far: {best}", palette.muted)] * bool(best)
    elif (value := measure.latest(run_view)) is not None:
        goal = "" if measure.goal is None else f", needs {measure.shown(measure.goal)}"
        what = f"{measure.kind} {'wins' if measure.by_wins else 'score'}"
        spans.append((f"{GAP}{what} {measure.shown(value)}{goal}", palette.muted))
    if run_view.learned:
        learned = len(run_view.learned)
        spans += [(GAP, palette.muted), (f"{learned:,} learned", palette.good)]
    return spans


def place(run_view: RunView) -> str:
    """What a run is training on."""
    if len(mix := run_view.mix) > 1:
        return f"a mix of {len(mix):,} tasks"
    return task_title(run_view.here or "")


def task_title(name: str) -> str:
    """A task's name as it reads in a sentence."""
    return f"the {name}" if name.partition(" ")[0] == TARGET else name


def learner_settings(scenario: Scenario) -> str:
    """The learner in a few words."""
    learner = scenario.file.learner
    if not learner.self_contained:
        return learner.algorithm
    rates = f", α {learner.alpha:g}, ε {learner.epsilon:g}" * (learner.values != "network")
    return f"{learner.algorithm}, {learner.values}{rates}"


def walk_settings(scenario: Scenario, run_view: RunView) -> str:
    """The present switch cost, and the walker's ε if there is a walker or an ε."""
    agenda, changed = scenario.file.agenda, run_view.settings
    epsilon = changed.get("epsilon", agenda.epsilon)
    epsilon = run_view.stated_epsilon if epsilon is None else epsilon
    walker = "" if epsilon is None else f"walker ε {epsilon:g}{GAP}"
    return f"{walker}switch cost {changed.get('switch_cost', agenda.switch_cost):g}"


def _trend(task: TaskView | None, palette: Palette) -> list[Span]:
    if task is None or task.latest is None:
        return []
    spans = [(f"{GAP}return ", palette.muted), (short(task.latest), f"bold {palette.text}")]
    first = task.curve[0][1]
    if not math.isclose(first, task.latest, rel_tol=0.05):
        spans.append((" ▲", palette.good) if task.latest > first else (" ▼", palette.bad))
    return spans


def _best_paying(run_view: RunView) -> str | None:
    paid = {
        name: task.latest for name, task in run_view.tasks.copy().items() if task.latest is not None
    }
    return max(paid, key=paid.__getitem__, default=None)


def _outcome(
    scenario: Scenario, run_view: RunView, scratch: Playback | None, palette: Palette
) -> list[Span]:
    """The banner. It is green only for a run that did better than scratch."""
    assert run_view.ended
    reached, steps = run_view.ended.reached, counted(run_view.ended.step, "step")
    measure = Measure.deciding(scenario)
    said = {
        True: f"Reached the threshold in {steps}.",
        False: f"Missed the threshold after {steps}.",
    }
    words, colour = "Finished." if reached is None else said[reached], palette.text
    more = ""
    if scratch and scratch.run_view.ended:
        verdict = judge([run_view, scratch.run_view], measure)
        ours, theirs = verdict.figures
        colour = {0: palette.good, 1: palette.bad, None: palette.text}[verdict.winner]
        if not (reached or scratch.run_view.ended.reached):
            more = f"{measure.heading}: {ours}, against scratch's {theirs}."
        elif verdict.margin and verdict.winner == 0:
            more = f"{verdict.margin.capitalize()} than scratch, on this seed."
        else:
            more = f"Scratch took {verdict.margin or theirs}, on this seed."
    elif scratch and not scratch.over:
        more = f"Scratch is at step {scratch.steps:,}…"
    if measure.kind == "training" and (tasks := run_view.tasks):
        more += f" Most trained: {max(tasks, key=lambda name: tasks[name].steps)}."
    colour = palette.bad if reached is False else colour
    return [(words, f"bold {colour}"), (f" {more.strip()}", colour)]
