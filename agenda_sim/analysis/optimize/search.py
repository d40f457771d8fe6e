"""Local search over sequences of source tasks, each judged by simulating it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from ...scenario.scenario import Scenario
from ..compare.arms import Arm
from ..compare.compare import compare
from ..compare.outcome import Outcome

Sources = tuple[str, ...]
Trials = Mapping[Sources, Sequence[Outcome]]

MAX_CANDIDATES = 40

_WORTHWHILE = 0.99
"""A change must save 1% of the steps, or it is probably noise."""


def candidates(scenario: Scenario) -> list[str]:
    """The sources that the search may use, in rising order of size."""
    by_size = sorted(scenario.graph.pool, key=lambda task: task.states)
    if scenario.space.is_open:  # the smallest of a large sample would all be alike
        smaller = [task for task in by_size if task.states <= scenario.target.states] or by_size
        by_size = smaller[:: -(-len(smaller) // MAX_CANDIDATES)] if smaller else []
    return [task.name for task in by_size[:MAX_CANDIDATES]]


def search(scenario: Scenario, seeds: int, rounds: int, jobs: int | None) -> Trials:
    """Every sequence tried, with its runs. All run on the same seeds, from 0.

    The first round tries each source alone, all of them, and the generated curriculum's. Each
    later one adds, drops or swaps a task in the best so far, until none of that helps.
    """
    names, graph = candidates(scenario), scenario.graph
    trials: dict[Sources, Sequence[Outcome]] = {}

    def play(sequences: Iterable[Sources]) -> Sources:
        untried = [each for each in dict.fromkeys(sequences) if each not in trials]
        arms = [Arm("sequence", repr(each), sequence_of(scenario, each)) for each in untried]
        if arms:
            played = compare(scenario, arms, seeds, first_seed=0, baseline=arms[0], jobs=jobs)
            [outcomes] = played.outcomes.values()
            trials.update((each, outcomes[repr(each)]) for each in untried)
        return best_of(trials)

    generated = [task for task in graph.shown_curriculum.order if not graph.is_target(task)]
    alone = [(name,) for name in names]
    best = play([(), *alone, tuple(names), tuple(task.name for task in generated)])
    for _ in range(rounds):
        before, best = best, play(_changes(best, names))
        if mean_steps(trials[best]) > _WORTHWHILE * mean_steps(trials[before]):
            break
    return trials


def sequence_of(scenario: Scenario, sources: Sources) -> dict[str, list[str]]:
    """The setting with which the policy `sequence` learns `sources`, and then the target."""
    return {"agenda.sequence": [*sources, scenario.target.name]}


def mean_steps(runs: Sequence[Outcome]) -> float:
    """The mean total experience of `runs`."""
    return fmean(run.steps for run in runs)


def best_of(trials: Trials) -> Sources:
    """The sequence with the fewest steps, and of equal ones, the shortest."""
    return min(trials, key=lambda sources: (mean_steps(trials[sources]), len(sources)))


def _changes(sources: Sources, by_size: list[str]) -> Iterator[Sources]:
    for i in range(len(sources)):
        yield sources[:i] + sources[i + 1 :]
        yield sources[:i] + sources[i : i + 2][::-1] + sources[i + 2 :]
    for rank, name in enumerate(by_size):
        if name not in sources:
            place = sum(source in by_size[:rank] for source in sources)
            yield (*sources[:place], name, *sources[place:])
