"""Results and comparisons as rows of plain values, and as pandas data frames."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import match_name
from ..extras import import_extra
from ..runs.result import Result
from .compare.findings import Findings
from .compare.outcome import Outcome

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_RUN_FIGURES = (
    *("seed", "steps", "reached", "critical_steps", "source_steps", "seconds", "first_return"),
    *("final_return", "mean_return", "digest", "error", "final_success", "test_success"),
    *("forgetting", "forward_transfer"),
)
_EVALUATION = "step", "task", "kind", "mean_return", "success_rate"


def of_result(result: Result, kind: str) -> "pandas.DataFrame":
    """The data frame of `Result.to_dataframe`."""
    kinds = {"bouts": _bouts, "evaluations": _evaluations, "tasks": _tasks}
    return _frame(kinds, kind, result)


def of_comparison(found: Findings, kind: str) -> "pandas.DataFrame":
    """The data frame of `Comparison.to_dataframe`."""
    return _frame({"runs": run_rows, "arms": arm_rows, "evaluations": _curve_rows}, kind, found)


def run_rows(found: Findings) -> Iterator[Row]:
    """A row for each run."""
    for place, run in _runs(found):
        scores = {"tests": run.tests, "targets": run.targets}
        yield {
            **place,
            **{name: getattr(run, name) for name in _RUN_FIGURES},
            **{
                f"{group}.{name}.{field}": getattr(score, field)
                for group, named in scores.items()
                for name, score in named.items()
                for field in ("success_rate", "mean_return")
            },
        }


def arm_rows(found: Findings) -> Iterator[Row]:
    """A row for each arm on each scenario, and with no scenario, over all of several."""
    groups = [*found.scenarios.items(), *[("", found.arms)] * (len(found.scenarios) > 1)]
    for scenario, arms in groups:
        for arm, summary in arms.items():
            yield {"scenario": scenario, "arm": arm, **dict(_flat(dataclasses.asdict(summary)))}


def _frame(kinds: Mapping[str, Callable[[Any], Any]], kind: str, source: Any) -> "pandas.DataFrame":
    pandas = import_extra("pandas", "notebook", "to_dataframe")
    return pandas.DataFrame(kinds[match_name("kind of table", str(kind), kinds)](source))


def _bouts(result: Result) -> dict[str, Any]:
    columns = result.bouts.columns()
    earned, error = columns.pop("total_return"), columns.pop("total_td_error")
    episodes = np.where(columns["episodes"] > 0, columns["episodes"], np.nan)
    columns["success_rate"] = columns["successes"] / episodes
    columns["mean_return"] = earned / episodes
    columns["td_error"] = error / np.maximum(1, columns["steps"])
    return _with_features(columns, result)


def _tasks(result: Result) -> dict[str, Any]:
    fields = "steps", "episodes", "successes", "mean_return", "bouts"
    columns = {field: [getattr(task, field) for task in result.tasks.values()] for field in fields}
    return _with_features({"task": list(result.tasks), **columns}, result)


def _with_features(columns: dict[str, Any], result: Result) -> dict[str, Any]:
    descriptors = [result.tasks[name].descriptor for name in columns["task"]]
    return columns | {
        f"feature.{name}" if name in columns else name: [each[name] for each in descriptors]
        for name in result.graph.target.descriptor
    }


def _evaluations(result: Result) -> dict[str, Any]:
    rows = [
        (point.step, name, kind, point.mean_return, point.success_rate)
        for kind, curves in (("target", result.target_checks), ("test", result.tested))
        for name, points in curves.items()
        for point in points
    ]
    rows.sort(key=lambda row: row[0])
    return {name: [row[index] for row in rows] for index, name in enumerate(_EVALUATION)}


def _curve_rows(found: Findings) -> Iterator[Row]:
    for place, run in _runs(found):
        for kind, scores in ("target", run.targets), ("test", run.tests):
            for name, score in scores.items():
                for step, earned, won in score.curve:
                    values = zip(_EVALUATION, (step, name, kind, earned, won), strict=True)
                    yield {**place, "seed": run.seed, **dict(values)}


def _runs(found: Findings) -> Iterator[tuple[Row, Outcome]]:
    for scenario, arms in found.outcomes.items():
        for arm, runs in arms.items():
            yield from (({"scenario": scenario, "arm": arm}, run) for run in runs)


def _flat(figures: Mapping[str, Any], prefix: str = "") -> Iterable[tuple[str, Any]]:
    """Nested figures under dotted names, with each interval as its two ends."""
    for name, value in figures.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        elif name.endswith("ci"):
            ends = f"{prefix}{name}_low", f"{prefix}{name}_high"
            yield from zip(ends, value or (None, None), strict=True)
        else:
            yield prefix + name, value
