"""A run's result, for people."""

from rich.text import Text

from ..engine.settings import Threshold
from ..runs.result import Result
from .output import out, print_json, table

NO_SOURCES = "There are no source tasks. To give some, add [pool] or [[tasks]]."
_WALK_ENDS = 6
_TASKS_SHOWN = 40


def show_result(result: Result, as_json: bool, **more_json: object) -> None:
    if as_json:
        print_json(result.to_json() | more_json)
        return
    out.print(f"{result.scenario.name} · {result.policy} · seed {result.seed}", style="bold")
    out.print(_outcome(result))
    if result.policy != "scratch" and not result.scenario.graph.pool:
        out.print(NO_SOURCES)
    if result.walk:
        _show_walk(result)
    out.print(f"\ndigest {result.digest}", style="dim", soft_wrap=True)


def _show_walk(result: Result) -> None:
    out.print(Text.assemble("\n", ("Walk  ", "bold"), _walk(result.walk), "\n"))

    trained = [name for name in result.tasks if result.tasks[name].steps]
    rows = table("Task", numbers=("Steps", "Episodes", "Won", "Mean return"), notes=("",))
    for name in sorted(trained, key=lambda name: -result.tasks[name].steps)[:_TASKS_SHOWN]:
        task = result.tasks[name]
        won = f"{task.successes / task.episodes:.0%}" if task.episodes else "–"
        earned = "–" if task.mean_return is None else f"{task.mean_return:,.1f}"
        note = "hit its step cap" if task.capped else ""
        rows.add_row(name, f"{task.steps:,}", f"{task.episodes:,}", won, earned, note)
    out.print(rows)
    if len(trained) > _TASKS_SHOWN:
        out.print(f"and {len(trained) - _TASKS_SHOWN:,} more; --json has them all")
    if result.reached is None and len(trained) > 1:
        out.print(f"\nMost trained  {result.most_trained}\nBest paying   {result.best_paying}")


def goal(threshold: Threshold) -> str:
    goals = [] if threshold.mean_return is None else [f"return {threshold.mean_return:g}"]
    goals += [] if threshold.success_rate is None else [f"{threshold.success_rate:.0%} won"]
    return f"the threshold ({', '.join(goals)})"


def _outcome(result: Result) -> Text:
    steps, threshold = f"{result.total_steps:,} steps", result.scenario.threshold
    if threshold is None:
        return Text(f"Trained for {steps}.")
    if result.ending is None:
        return Text(f"Stopped after {steps}, on the way to {goal(threshold)}.")
    if result.reached:
        on_sources = result.total_steps - result.tasks[result.scenario.target.name].steps
        return Text(f"Reached {goal(threshold)} in {steps}, {on_sources:,} on sources.", "green")
    last = f"; the last return was {result.checks[-1].mean_return:g}" if result.checks else ""
    missed = f"Missed {goal(threshold)} after {steps}{last}."
    if not result.checks:
        missed += " It is checked only while training on the target, which this run never did."
    return Text(missed, "yellow")


def _walk(names: list[str]) -> str:
    if len(names) > 3 * _WALK_ENDS:
        between = f"({len(names) - 2 * _WALK_ENDS:,} more)"
        names = [*names[:_WALK_ENDS], between, *names[-_WALK_ENDS:]]
    return " → ".join(names)
