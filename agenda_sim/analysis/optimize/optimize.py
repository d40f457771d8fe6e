"""`agenda-sim optimize`: search, write the winner as a scenario, and check it on fresh seeds."""

import math
import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tomli_w

from ...errors import AgendaSimError
from ...files import replacing
from ...scenario.scenario import Scenario, load_scenario
from ...scenario.tables import nested, overlay, plain, without
from ..compare.compare import compare
from ..compare.comparison import Comparison
from .search import Sources, best_of, search, sequence_of
from .transfer import Transfer, rank_correlation, true_transfer


@dataclass(frozen=True)
class Cost:
    """What a search cost."""

    curricula: int
    runs: int
    steps: int
    seconds: float
    runs_to_repay: int | None
    """How many runs must use the curriculum to save as many steps; None if it is not known to."""
    repay_is_bound: bool
    """Whether scratch missed some runs, so that even fewer runs may repay the search."""


@dataclass(frozen=True)
class Optimized:
    """The result of `optimize`: the best sources, their file, and their check on fresh seeds."""

    sources: Sources
    path: Path
    check: Comparison
    cost: Cost
    transfer: list[Transfer]

    def to_json(self) -> dict[str, Any]:
        """The result as plain values, as `optimize --json` prints it."""
        return {
            "sequence": list(self.sources),
            "file": str(self.path),
            "arms": self.check.to_json()["arms"],
            "cost": asdict(self.cost),
            "transfer": [pair._asdict() for pair in self.transfer],
            "rank_correlation": {
                measure: rank_correlation(self.transfer, measure)
                for measure in ("saving", "net_saving")
            },
        }


def optimize(
    scenario: Scenario, path: Path, seeds: int, rounds: int, check_seeds: int, jobs: int | None
) -> Optimized:
    """Search for the best sources of `scenario`, and write them to the new file `path`."""
    if scenario.threshold is None:
        why = "is needed, as the search is for the fewest steps to it"
        raise scenario.origin.place(AgendaSimError(why, ("agenda", "threshold")))
    if len(scenario.targets) > 1:
        why = "`optimize` searches for the way to one target, and this scenario has several"
        raise scenario.origin.place(AgendaSimError(why, ("targets",)))
    if path.exists() or not path.parent.is_dir():
        why = "already exists" if path.exists() else "is in no folder that exists"
        raise AgendaSimError(f"{path} {why}; name another file with --out")

    started, played = time.perf_counter(), scenario.for_policy("sequence")
    trials = search(played, seeds, rounds, jobs)
    seconds, sources = time.perf_counter() - started, best_of(trials)
    runs = [run for trial in trials.values() for run in trial]
    if failure := next((run.error for run in runs if run.error), None):
        raise AgendaSimError(f"a run failed: {failure}")
    _write(scenario, sources, path)

    check = compare(load_scenario(path), "sequence", check_seeds, jobs=jobs)
    steps = sum(run.steps for run in runs)
    winner = check.arms["sequence"]
    saved = check.arms["scratch"].mean_steps - winner.mean_steps
    repaid = math.ceil(steps / saved) if saved > 0 and winner.reached == winner.runs else None
    bounded = repaid is not None and winner.speedup_is_bound
    cost = Cost(len(trials), len(runs), steps, seconds, repaid, bounded)
    return Optimized(sources, path, check, cost, true_transfer(played, trials))


def _write(scenario: Scenario, sources: Sources, path: Path) -> None:
    table = {key: value for key, value in scenario.written.items() if key != "expect"}
    table["description"] = f"The best sequence of sources found for {scenario.name}"
    found = nested(sequence_of(scenario, sources))
    table = overlay(overlay(table, found), {"agenda": {"policy": "sequence"}})
    if "sequence" in scenario.file.policies:  # which is laid over the rest
        own = without(scenario.file.policies["sequence"], scenario.origin.overridden)
        table["policies"] = scenario.file.policies | {"sequence": overlay(own, found)}
    table = _for_file(plain(table), scenario.origin.folder, path.parent)
    try:
        with replacing(path) as file:
            tomli_w.dump(table, file, multiline_strings=True)
    except OSError as error:
        raise AgendaSimError(f"cannot write {path}: {error.strerror}") from None


def _for_file(value: Any, old: Path, new: Path) -> Any:
    """Without nulls, which TOML lacks, and with each `file.py:name` found from the `new` folder."""
    if isinstance(value, dict):
        return {key: _for_file(each, old, new) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_for_file(each, old, new) for each in value]
    file, _, name = value.rpartition(":") if isinstance(value, str) else ("", "", "")
    if file.endswith(".py") and os.path.isfile(old / file):
        return f"{Path(os.path.relpath((old / file).resolve(), new.resolve())).as_posix()}:{name}"
    return value
