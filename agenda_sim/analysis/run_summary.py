"""The summary of one run, for people: first how it ended, and then what it trained on."""

from collections.abc import Iterator

import numpy as np

from ..engine.settings import Threshold
from ..runs.result import Result
from .compare.course import PARTS, course_of, most_trained
from .text_table import TextTable, form_for, number

NO_SOURCES = "There are no source tasks. To give some, add [pool] or [[tasks]]."

_WALK_ENDS = 6
_TASKS_SHOWN = 20
_TASKS_SHOWN_OF_MANY = 8


def heading(result: Result) -> str:
    """The scenario, the policy and the seed, in one line."""
    return f"{result.scenario.name} · {result.policy} · seed {result.seed}"


def ending(result: Result) -> str:
    """How the run ended, in one sentence."""
    steps, threshold = f"{result.total_steps:,} steps", result.scenario.threshold
    targets = result.graph.targets
    if threshold is None:
        return f"{'Trained for' if result.ending else 'Stopped after'} {steps}."
    wanted = (
        goal(threshold) if len(targets) == 1 else f"the threshold on all {len(targets)} targets"
    )
    if result.ending is None:
        return f"Stopped after {steps}, on the way to {wanted}."
    if result.reached:
        on_sources = result.total_steps - sum(result.tasks[each.name].steps for each in targets)
        return f"Reached {wanted} in {steps}, {on_sources:,} on sources."
    why = ", when the policy returned" if result.ending == "policy" else ""
    return f"Missed {wanted} after {steps}{why}."


def goal(threshold: Threshold) -> str:
    """A threshold in words."""
    goals = [] if threshold.mean_return is None else [f"return {threshold.mean_return:g}"]
    goals += [] if threshold.success_rate is None else [f"{threshold.success_rate:.0%} won"]
    return f"the threshold ({', '.join(goals)})"


def details(result: Result) -> Iterator[str | TextTable]:
    """The sentences and tables that follow the ending."""
    if len(result.graph.targets) == 1 and result.checks:
        last = result.checks[-1]
        yield (
            f"Last evaluation on the target: return {number(last.mean_return)}, "
            f"{last.success_rate:.0%} won."
        )
    elif result.scenario.file.evaluation.during == "target" and not result.checks:
        yield (
            'With evaluation.during = "target", the agent is checked only while training on the '
            "target, which this run never did."
        )
    if result.policy != "scratch" and len(result.graph) == 1:
        yield NO_SOURCES
    if result.tested:
        yield _tests(result)
    if len(result.graph.targets) > 1 and result.checks:
        yield _targets(result)
    yield from _training(result)


def _tests(result: Result) -> TextTable:
    form = form_for(points[-1].mean_return for points in result.tested.values())
    rows = [
        {
            "Test": name,
            "Won": number(points[-1].success_rate, ".0%"),
            "Mean return": number(points[-1].mean_return, form),
        }
        for name, points in result.tested.items()
    ]
    return TextTable("Held-out tests at the end", rows, ["Test"])


def _targets(result: Result) -> TextTable:
    forgetting, transfer = result.forgetting, result.forward_transfer
    form = form_for(checks[-1].mean_return for checks in result.target_checks.values())
    rows = [
        {
            "Target": name,
            "Won": number(checks[-1].success_rate, ".0%"),
            "Mean return": number(checks[-1].mean_return, form),
            "Forgetting": number(forgetting[name].mean_return, form),
            "Forward transfer": number(
                transfer[name].mean_return if name in transfer else None, f"+{form}"
            ),
        }
        for name, checks in result.target_checks.items()
    ]
    return TextTable("Each target at the end", rows, ["Target"])


def _training(result: Result) -> Iterator[str | TextTable]:
    walked = dict.fromkeys([*result.bouts.columns()["task"], *result.walk, *result.tasks])
    trained = [name for name in walked if result.tasks[name].steps]
    if not trained:
        return
    features = _features(result) if len(trained) > _TASKS_SHOWN else None
    shown = set(most_trained(result.tasks, _TASKS_SHOWN_OF_MANY if features else _TASKS_SHOWN))
    if features:
        yield features
    title = "Training, in the order of the walk"
    if len(shown) < len(trained):
        title += f": the {len(shown)} most trained of {len(trained):,} tasks"
    form = form_for(result.tasks[name].mean_return for name in shown)
    rows = [_task_row(result, name, form) for name in trained if name in shown]
    capped = any(row["Note"] for row in rows)
    rows = [{key: text for key, text in row.items() if capped or key != "Note"} for row in rows]
    yield TextTable(title, rows, ["Task", "Note"])
    if any(result.graph.task(name).starts for name in shown):
        yield "The task target+N is the target, begun N steps along a way that the agent found."
    elif len(result.walk) > 1 and not features:
        yield f"Walk  {_walk(result.walk)}"
    if result.reached is None and len(trained) > 1 and not features:
        yield f"Most trained  {result.most_trained}"
        yield f"Best paying   {result.best_paying}"


def _task_row(result: Result, name: str, form: str) -> dict[str, str]:
    task = result.tasks[name]
    return {
        "Task": name,
        "Steps": f"{task.steps:,}",
        "Episodes": f"{task.episodes:,}",
        "Won": number(task.successes / task.episodes if task.episodes else None, ".0%"),
        "Mean return": number(task.mean_return, form),
        "Note": "hit its step cap" * task.capped,
    }


def _features(result: Result) -> TextTable | None:
    """In a large space, how the tasks changed says more than a list of them."""
    rows, third = [], PARTS // 3
    for name, levels in course_of(result).features.items():
        values, shares = zip(*levels, strict=True)
        if not any(isinstance(value, str) for value in values):
            thirds = np.reshape(shares, (len(values), 3, third)).sum(axis=2)
            means = np.dot(values, thirds) / np.maximum(thirds.sum(axis=0), 1e-9)
            cells = dict(zip(("First third", "Second", "Last"), map(number, means), strict=True))
            rows.append(
                {"Feature": name, **cells, "Target": f"{result.graph.target.descriptor[name]}"}
            )
    return TextTable("The mean task in each third of the run", rows, ["Feature"]) if rows else None


def _walk(names: list[str]) -> str:
    if len(names) > 3 * _WALK_ENDS:
        between = f"({len(names) - 2 * _WALK_ENDS:,} more)"
        names = [*names[:_WALK_ENDS], between, *names[-_WALK_ENDS:]]
    return " → ".join(names)
