"""A comparison's tables as text, the same for the terminal, the page and LaTeX."""

from collections.abc import Callable, Iterator, Mapping

from ..text_table import TextTable, form_for, number
from .findings import Findings
from .summary import Measure, Summary

Cells = dict[str, str]

_WORDS = "Scenario", "Policy", "Target", "Test", "Verdict"
_TITLES: dict[Measure, str] = {
    "test_success": "Success on held-out tests, best first",
    "mean_steps": "Total experience to the threshold",
    "final_return": "Return on the target at the end",
    "mean_return": "Mean return of a training episode",
}


def heading(found: Findings) -> str:
    """The scenarios and the seeds, in one line."""
    names, seeds = list(found.outcomes), found.seeds
    where = ", ".join(names) if len(names) <= 3 else f"{len(names)} scenarios"
    return f"{where} · {len(seeds):,} seed{'s' * (len(seeds) > 1)} from {seeds.start}"


def tables(found: Findings) -> Iterator[TextTable]:
    """The main table, and then those of the details that apply."""
    measure = found.ranked_by
    order = found.ranking if measure == "test_success" else list(found.arms)
    arms = {name: found.arms[name] for name in order}
    form = form_for(arm.final_return for arm in arms.values())
    seconds = form_for(arm.seconds for arm in arms.values())

    def table(title: str, cells: Callable[[str, Summary], list[Cells]]) -> TextTable:
        rows = [{"Policy": name, **row} for name, arm in arms.items() for row in cells(name, arm)]
        return TextTable(title, _without_blank_columns(rows), _WORDS)

    yield TextTable(_TITLES[measure], _main_rows(arms, measure), _WORDS)
    if tests := _tests_of(arms):
        rows = [{"Policy": name, **_test_cells(arm, tests)} for name, arm in arms.items()]
        yield TextTable("Success on each test", rows, ["Policy"])
    if measure != "mean_steps" and any(arm.reached is not None for arm in arms.values()):
        yield table(_TITLES["mean_steps"], lambda name, arm: [_speed_cells(name, arm)])
    if any(len(arm.targets) > 1 for arm in arms.values()):
        yield table("Each target at the end", lambda _, arm: _target_cells(arm, form))
    yield table("Means of a run", lambda name, arm: [_detail_cells(name, arm, form, seconds)])
    if len(found.outcomes) > 1:
        rows = [
            {"Scenario": scenario, **row}
            for scenario, summaries in found.scenarios.items()
            for row in _main_rows({name: summaries[name] for name in order}, measure)
        ]
        yield TextTable("Each scenario", rows, _WORDS)


def speedup_text(arm: Summary) -> str:
    """An arm's speed-up with its interval, marked as a bound if it is one."""
    if arm.speedup_bound == "neither":
        return "unknown"
    text = number(arm.speedup, ",", arm.speedup_ci, "×")
    if arm.speedup_bound == "lower":
        return f"≥ {_open_above(text)}"
    figure, _, interval = text.partition(" [")
    if arm.speedup_bound == "upper":
        return f"≤ {figure}" + (interval and f" [0, {interval.rpartition(' ')[2]}")
    return text


def _open_above(text: str) -> str:
    """A lower bound says nothing of the upper end of its interval."""
    return f"{text.rpartition(', ')[0]}, ∞)" if text.endswith("]") else text


def _main_rows(arms: Mapping[str, Summary], measure: Measure) -> list[Cells]:
    form = (
        ".0%" if measure == "test_success" else form_for(getattr(a, measure) for a in arms.values())
    )

    def cells(name: str, arm: Summary) -> Cells:
        if measure == "mean_steps":
            return _speed_cells(name, arm)
        if measure == "test_success":
            own = {"Success": number(arm.test_success, form, arm.test_success_ci)}
        elif measure == "final_return":
            own = {"Return": number(arm.final_return, form, arm.final_return_ci)}
        else:
            own = {"Return": number(arm.mean_return, form, arm.return_ci)}
        return own | {
            "Gain": "" if name == arm.baseline else number(arm.gain, f"+{form}", arm.gain_ci)
        }

    return [
        {"Policy": name, **cells(name, arm), "Verdict": arm.verdict.partition(":")[0]}
        for name, arm in arms.items()
    ]


def _speed_cells(name: str, arm: Summary) -> Cells:
    missed = arm.runs - (arm.reached or 0)
    steps = number(arm.mean_steps, ",.0f", arm.ci if arm.reached else None)
    return {
        "Steps": f"≥ {_open_above(steps)}" if missed else steps,
        "Speed-up": "" if name == arm.baseline else speedup_text(arm),
        "Missed": f"{missed:,}",
    }


def _tests_of(arms: Mapping[str, Summary]) -> list[str]:
    """The names of the tests, if there are several."""
    names = list(dict.fromkeys(name for arm in arms.values() for name in arm.tests))
    return names if len(names) > 1 else []


def _test_cells(arm: Summary, tests: list[str]) -> Cells:
    won = {n: number(test.success_rate, ".0%", test.success_ci) for n, test in arm.tests.items()}
    return {f"{name} " if name == "Policy" else name: won.get(name, "–") for name in tests}


def _target_cells(arm: Summary, form: str) -> list[Cells]:
    return [
        {
            "Target": name,
            "Return": number(target.final_return, form),
            "Won": number(target.final_success, ".0%"),
            "Forgetting": number(target.forgetting, form),
            "Forward transfer": number(target.forward_transfer, f"+{form}"),
        }
        for name, target in arm.targets.items()
    ]


def _detail_cells(name: str, arm: Summary, form: str, seconds: str) -> Cells:
    parallel = arm.critical_steps < arm.mean_steps - 0.5
    return {
        "Source steps": number(arm.source_steps, ",.0f"),
        "Target steps": number(arm.target_steps, ",.0f"),
        "Critical path": number(arm.critical_steps if parallel else None, ",.0f"),
        "Seconds": number(arm.seconds, seconds),
        "Jump start": "" if name == arm.baseline else number(arm.jump_start, f"+{form}"),
        "Final return": number(arm.final_return, form),
        "Final success": number(arm.final_success, ".0%"),
    }


def _without_blank_columns(rows: list[Cells]) -> list[Cells]:
    kept = [name for name in rows[0] if any(row[name] not in ("", "–") for row in rows)]
    return [{name: row[name] for name in kept} for row in rows]
