"""A comparison's tables and notes as text, the same for the terminal, the page and LaTeX."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .arms import describe
from .statistics import ENOUGH, Interval, resamples_scenarios
from .summary import Summary

if TYPE_CHECKING:
    from .comparison import Comparison

WORDS = "Scenario", "Policy", "Verdict"
"""The columns that are not numbers."""

_SEEDS_NAMED = 8
_ERRORS_SHOWN = 10


class Sheet(NamedTuple):
    title: str
    rows: list[dict[str, str]]


def heading(comparison: "Comparison") -> str:
    names, seeds = list(comparison.outcomes), comparison.seeds
    where = ", ".join(names) if len(names) <= 3 else f"{len(names)} scenarios"
    return f"{where} · {len(seeds):,} seed{'s' * (len(seeds) > 1)} from {seeds.start}"


def sheets(comparison: "Comparison") -> list[Sheet]:
    """The main table, the details, and each scenario's figures if there are several."""
    arms = comparison.arms
    racing = next(iter(arms.values())).reached is not None
    title = "Total experience to the threshold" if racing else "Mean return of a training episode"
    found = [Sheet(title, _headlines(arms)), Sheet("Means of a run", _details(arms))]
    if len(comparison.outcomes) > 1:
        rows = [
            {"Scenario": name, **row}
            for name, summaries in comparison.scenarios.items()
            for row in _headlines(summaries)
        ]
        found.append(Sheet("Each scenario", rows))
    return found


def notes(comparison: "Comparison") -> Iterator[str]:
    arms, count = comparison.arms.values(), len(comparison.outcomes)
    racing = any(arm.reached is not None for arm in arms)
    units = "scenarios" if resamples_scenarios(count) else "seeds"
    if any(arm.ci for arm in arms):
        yield f"Brackets hold 95% bootstrap intervals, which resample the {units}."
    if count > 1 and racing:
        yield "Steps and speed-ups are geometric means over the scenarios."
    if count > 1 and units == "seeds":
        yield f"With fewer than {ENOUGH} scenarios, the intervals speak only of these ones."
    if racing and any(arm.reached != arm.runs for arm in arms):
        yield "A run that missed the threshold counts at its full budget."
    if racing and any(arm.mean_steps <= 1 for arm in arms):
        yield "The threshold is met without training, so the speed-ups mean nothing; raise it."
    if not racing and comparison.failures:
        yield "A run that failed has no return, and its seed is left out of that arm's figures."
    for name, tuned in comparison.tuned.items():
        yield (
            f"Tuned {name}: {describe(tuned.settings)}, the best of {tuned.trials:,} trials "
            f"({tuned.runs:,} runs, {tuned.steps:,} steps)."
        )
    yield from _failures(comparison)


def for_terminal(comparison: "Comparison", width: int) -> Iterator[RenderableType]:
    yield Text(heading(comparison), "bold")
    for title, rows in sheets(comparison):
        yield Text(f"\n{title}", "italic")
        yield _table(rows, width)
    yield Text()
    yield from map(Text, notes(comparison))


def _table(rows: list[dict[str, str]], width: int) -> Table:
    """Where it is too wide, each interval goes below its figure."""
    needed = sum(2 + max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]) - 2
    gap = " " if needed <= width else "\n"
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for name in rows[0]:
        table.add_column(name, justify="left" if name in WORDS else "right", overflow="fold")
    for row in rows:
        cells = (text if n in WORDS else text.replace(" [", f"{gap}[") for n, text in row.items())
        table.add_row(*map(Text, cells))
    return table


def _headlines(arms: Mapping[str, Summary]) -> list[dict[str, str]]:
    rows = []
    for name, arm in arms.items():
        alone = name == arm.baseline
        if arm.reached is None:
            figures = {
                "Return": _figure(arm.mean_return, ",", arm.return_ci),
                "Gain": "" if alone else _figure(arm.gain, "+,", arm.gain_ci),
            }
        else:
            figures = {
                "Steps": _figure(arm.mean_steps, ",.0f", arm.ci),
                "Speed-up": "" if alone else _figure(arm.speedup, ",", arm.speedup_ci, "×"),
                "Missed": f"{arm.runs - arm.reached:,}",
            }
        rows.append({"Policy": name, **figures, "Verdict": arm.verdict})
    return rows


def _details(arms: Mapping[str, Summary]) -> list[dict[str, str]]:
    def critical(arm: Summary) -> float | None:
        return arm.critical_steps if arm.critical_steps < arm.mean_steps - 0.5 else None

    return [
        {
            "Policy": name,
            "Sources": _figure(arm.source_steps, ",.0f"),
            "Target": _figure(arm.target_steps, ",.0f"),
            "Critical path": _figure(critical(arm), ",.0f"),
            "Seconds": _figure(arm.seconds, ","),
            "Jump start": "" if name == arm.baseline else _figure(arm.jump_start, "+,"),
            "Final return": _figure(arm.final_return, ","),
        }
        for name, arm in arms.items()
    ]


def _figure(value: float | None, form: str, ends: Interval | None = None, unit: str = "") -> str:
    """A `form` without decimals gets them by the size of the figure, as returns have any scale."""
    if value is None:
        return "–"
    if not form.endswith("f"):
        size = max(map(abs, (value, *(ends or ()))))
        form += ".1f" if size >= 10 or size == 0 else ".2f" if size >= 0.1 else ".4f"
    return f"{value:{form}}{unit}" + (f" [{ends[0]:{form}}, {ends[1]:{form}}]" if ends else "")


def _failures(comparison: "Comparison") -> Iterator[str]:
    alike: dict[tuple[str, str, str], list[int]] = {}
    for scenario, arm, seed, error in comparison.failures:
        alike.setdefault((scenario, arm, error), []).append(seed)
    for (scenario, arm, error), seeds in list(alike.items())[:_ERRORS_SHOWN]:
        named = ", ".join(map(str, seeds[:_SEEDS_NAMED]))
        more = f" and {len(seeds) - _SEEDS_NAMED:,} more" * (len(seeds) > _SEEDS_NAMED)
        yield f"Failed: {arm} on {scenario}, seed{'s' * (len(seeds) > 1)} {named}{more}: {error}"
    if len(alike) > _ERRORS_SHOWN:
        yield f"There are {len(alike) - _ERRORS_SHOWN:,} more errors, in the JSON."
