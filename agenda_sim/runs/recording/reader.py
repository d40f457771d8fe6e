"""Opening a recording. Nothing that it names is run or read unless the user trusts it."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...engine import events
from ...engine.events import Added
from ...engine.session import MANUAL_TASK
from ...errors import AgendaSimError
from ...graph.growing import GrowingGraph
from ...learning.learner import Learner, Saving
from ...scenario.builtin import builtin_paths
from ...tasks.domain import Domain
from ..result import Result
from ..runner import new_learner
from ..user_learner import LearnerLike
from .checkpoint import read_checkpoint
from .folder import CHECKPOINT, EVENTS, HEADER, LAYOUTS, RESULT, damaged, reading
from .header import read_header


class Line(NamedTuple):
    """One line of the events' file."""

    event: events.Event
    text: bytes
    end: int
    """Where the next line starts in the file."""


class _Summary(msgspec.Struct):
    """The digests in `result.json`."""

    digest: str
    full_digest: str = ""


def is_recording(source: str) -> bool:
    """Whether a command's argument means a recording, and not a scenario."""
    folder = Path(source).expanduser()
    built_in = source.lower() in builtin_paths() and not os.path.exists(folder / HEADER)
    return os.path.isdir(folder) and not built_in


class Recording:
    """A recording's folder, opened. A `learner` that was given in Python must be given again."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        trust: bool = False,
        learner: LearnerLike | None = None,
    ) -> None:
        self.folder = Path(folder).expanduser()
        self.header = read_header(self.folder)
        self._learner = learner
        # The files are read in the reverse of the order in which a running writer changes them.
        with reading(path := self.folder / RESULT):
            summary = path.exists() and msgspec.json.decode(path.read_bytes(), type=_Summary)
        self.final_digest = summary.full_digest or summary.digest if summary else None
        """None until all of a finished run is on the disk."""
        self.checkpoint = read_checkpoint(self.folder / CHECKPOINT, self.header.format)
        with reading(path := self.folder / LAYOUTS):
            text = path.read_bytes() if path.exists() else b"{}"
            self.layouts = msgspec.json.decode(text, type=dict[str, str])
        with reading(self.folder / HEADER):
            self.scenario = self.header.to_scenario(self.folder, self.layouts, trust)

    @property
    def own_learner(self) -> LearnerLike | None:
        if self.header.own_learner and self._learner is None:
            raise AgendaSimError(
                f"{self.folder} was recorded with a learner given in Python; give it again, as in "
                "sim.load(folder, learner=...)"
            )
        return self._learner

    def events(self) -> Iterator[events.Event]:
        return (line.event for line in self.lines())

    def lines(self) -> Iterator[Line]:
        """Every whole line. A writer that died may have left half of one at the end."""
        path, end = self.folder / EVENTS, 0
        names = {task.name for task in self.scenario.tasks}
        targets = {task.name for task in self.scenario.graph.targets}
        with reading(path):
            if not path.exists():
                return
            with path.open("rb") as file:
                for number, text in enumerate(file, 1):
                    if not text.endswith(b"\n"):
                        return
                    try:
                        event = events.decode(text)
                    except (msgspec.MsgspecError, ValueError) as error:
                        raise damaged(path, f"line {number}: {error}") from None
                    if isinstance(event, events.Added):
                        self._check_added(event, names, number)
                    known = targets if isinstance(event, events.Checked | events.Arrived) else names
                    if not known.issuperset(_tasks_named(event)):
                        raise damaged(path, f"line {number} names a task that is not in the pool")
                    yield Line(event, text.rstrip(), end := end + len(text))

    def _check_added(self, event: Added, names: set[str], number: int) -> None:
        features = self.scenario.target.descriptor.keys()
        fits = event.descriptor.keys() == features and event.layout_seed >= 0
        fits &= not event.starts or (event.starts.base in names and 0 <= event.starts.distance <= 1)
        if event.task in names or not (fits and event.task.isprintable()):
            raise damaged(self.folder / EVENTS, f"line {number} adds a task that does not fit")
        names.add(event.task)

    @cached_property
    def result(self) -> Result:
        """The fold of the events, checked against the digests that the other files hold."""
        result, path = _RecordedResult(self), self.folder / EVENTS
        mark = self.checkpoint and self.checkpoint.mark
        sealed = result.digest
        for event, text, _ in self.lines():
            result.add(event, text)
            if mark and result.event_count == mark.events:
                sealed = result.full_digest
        if mark and mark.setup != self.header.digest(self.layouts, mark.layouts):
            raise damaged(self.folder / HEADER, f"it or {LAYOUTS} has changed since the run")
        if mark and result.event_count < mark.events:
            raise damaged(path, f"it has {result.event_count} events of at least {mark.events}")
        if (mark and sealed != mark.digest) or self.final_digest not in (None, result.full_digest):
            raise damaged(path, "its events have changed since the run")
        if self.final_digest and not mark:
            raise damaged(self.folder / CHECKPOINT, "it is missing")
        result.seconds = mark.seconds if mark else {}
        return result

    def teach(self, learner: Learner, graph: GrowingGraph) -> Learner:
        """Give `learner` what the run's own knew at its last checkpoint."""
        if self.checkpoint is None:
            raise AgendaSimError(f"{self.folder} stopped before its first checkpoint; resume it")
        if not isinstance(learner, Saving):
            raise AgendaSimError(f"{type(learner).__name__} has no methods save and load")
        with reading(self.folder / CHECKPOINT):
            tasks = {task.name: task for task in graph.tasks}
            learner.load(self.checkpoint.knowledge, tasks)
        return learner


class _RecordedResult(Result):
    """A result whose domain and learner are made from the checkpoint when first needed."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording.scenario, recording.header.seed, recording.header.policy)
        self._recording = recording

    @cached_property
    def domain(self) -> Domain:
        domain, checkpoint = self.scenario.domain.for_run(), self._recording.checkpoint
        with reading(self._recording.folder / CHECKPOINT):
            domain.restore_statistics(checkpoint.statistics if checkpoint else {})
        return domain

    @cached_property
    def learner(self) -> Learner:  # type: ignore[override]
        """Made on first use: the curves need neither trust nor the learner's libraries."""
        recording = self._recording
        return recording.teach(
            new_learner(self.scenario, self.domain, self.seed, recording.own_learner), self.graph
        )


def load(
    folder: str | os.PathLike[str], *, trust: bool = False, learner: LearnerLike | None = None
) -> Result:
    """The result of a recorded run.

    Its agent needs `trust` if the scenario names code, such as your own environment, and `learner`
    if the run was given one.
    """
    return Recording(folder, trust, learner).result


def _tasks_named(event: events.Event) -> list[object]:
    match event:
        case events.Moved():
            return [event.task, *event.route]
        case events.Began():
            return [event.task, *(event.sources or ()), *(event.mix or ())]
        case events.Bout():
            return [event.task, *event.tasks]
        case events.Evaluated() | events.Point() | events.Checked() | events.Arrived():
            return [event.task]
        case events.Intervened() if event.setting == MANUAL_TASK and event.value is not None:
            return [event.value]
    return []
