"""The notes that stand under a comparison's tables, and say how to read them."""

from collections.abc import Iterator

from ..text_table import number
from .arms import describe
from .findings import Findings
from .statistics import FEWEST_FOR_BOOTSTRAP, FEWEST_FOR_VERDICT, resamples_scenarios
from .summary import Summary

_SEEDS_NAMED = 8
_ERRORS_SHOWN = 10
_REASONS = {"too few seeds": f"there are too few seeds: it needs {FEWEST_FOR_VERDICT}"}


def notes(found: Findings, with_errors: bool = True) -> Iterator[str]:
    """Each note that applies, as a sentence or two."""
    yield from _on_intervals(found)
    yield from _on_verdicts(found)
    if any(arm.reached is not None for arm in found.arms.values()):
        yield from _on_threshold(found)
    if found.ranked_by == "test_success" and any(len(a.tests) > 1 for a in found.arms.values()):
        yield "Success is the share of episodes won at the end, as a mean over the tests."
    if found.ranked_by != "mean_steps" and len(found.arms) > 1:
        baselines = set(found.baselines.values())
        against = baselines.pop() if len(baselines) == 1 else "the baseline"
        yield f"The gain and the verdict are against {against}, on the same seeds."
    if any(len(arm.targets) > 1 for arm in found.arms.values()):
        yield (
            "Forgetting is a target's best return less its last. Forward transfer is the return "
            "gained on it before any training there."
        )
    if found.earlier_rules:
        yield (
            "These runs were made by version 0.1, which checked the threshold only while training "
            "on the target, and did not confirm a pass."
        )
    for name, tuned in found.tuned.items():
        yield (
            f"Tuned {name}: {describe(tuned.settings)}, the best of {tuned.trials:,} trials "
            f"({tuned.runs:,} runs, {tuned.steps:,} steps)."
        )
        if edges := " and ".join(tuned.at_edge):
            yield f"For {name}, the best {edges} lies at the edge of the grid; try a wider one."
    if failed := len(found.failures):
        yield (
            f"{failed:,} run{'s' * (failed > 1)} failed. Such a run counts with the figures that "
            "it had reached by then."
        )
        yield from _errors(found) if with_errors else ()


def _on_intervals(found: Findings) -> Iterator[str]:
    count = len(found.outcomes)
    if resamples_scenarios(count):
        yield "Brackets hold 95% bootstrap intervals, which resample the scenarios."
    elif len(found.seeds) >= FEWEST_FOR_BOOTSTRAP:
        yield "Brackets hold 95% bootstrap intervals, which resample the seeds."
    elif len(found.seeds) > 1:
        yield f"Brackets hold 95% intervals over the {len(found.seeds)} seeds, by Student's t."
    if count > 1 and not resamples_scenarios(count):
        yield f"With fewer than {FEWEST_FOR_BOOTSTRAP} scenarios, they speak only of these ones."


def _on_verdicts(found: Findings) -> Iterator[str]:
    """The reasons for which the tables have no room."""
    groups = found.arms, *found.scenarios.values()
    for each in dict.fromkeys(arm.verdict for arms in groups for arm in arms.values()):
        verdict, _, reason = each.partition(": ")
        if reason:
            yield f'A verdict is "{verdict}" because {_REASONS.get(reason, reason)}.'


def _on_threshold(found: Findings) -> Iterator[str]:
    arms = found.arms.values()
    if len(found.outcomes) > 1:
        yield "Steps and speed-ups are geometric means over the scenarios."
    if any(arm.reached != arm.runs for arm in arms):
        yield "A run that missed the threshold counts at its full budget."
    bounds = {arm.speedup_bound for arm in arms}
    if "lower" in bounds:
        yield "≥: the baseline missed some runs, so the true speed-up is at least this."
    if "upper" in bounds:
        yield "≤: the policy missed some runs, so the true speed-up is at most this."
    if unknown := {n: arm for n, arm in found.arms.items() if arm.speedup_bound == "neither"}:
        ratios = ", ".join(f"{name} {_ratio(arm)}" for name, arm in unknown.items())
        yield (
            "unknown: both the policy and the baseline missed some runs, so the speed-up has no "
            f"bound; raise the budget. Within this budget, the ratio of steps is: {ratios}."
        )
    if found.ranked_by == "test_success" and any(arm.reached for arm in arms):
        yield "A run ends at the threshold, so a faster arm has its last test sooner."
    if any(arm.mean_steps <= 1 for arm in arms):
        yield "The threshold is met without training, so the speed-ups mean nothing; raise it."


def _ratio(arm: Summary) -> str:
    return number(arm.speedup, ",", arm.speedup_ci)


def _errors(found: Findings) -> Iterator[str]:
    alike: dict[tuple[str, str, str], list[int]] = {}
    for scenario, arm, seed, error in found.failures:
        alike.setdefault((scenario, arm, error), []).append(seed)
    for (scenario, arm, error), seeds in list(alike.items())[:_ERRORS_SHOWN]:
        named = ", ".join(map(str, seeds[:_SEEDS_NAMED]))
        more = f" and {len(seeds) - _SEEDS_NAMED:,} more" * (len(seeds) > _SEEDS_NAMED)
        yield f"Failed: {arm} on {scenario}, seed{'s' * (len(seeds) > 1)} {named}{more}: {error}"
    if len(alike) > _ERRORS_SHOWN:
        yield f"There are {len(alike) - _ERRORS_SHOWN:,} more errors, in the JSON."
