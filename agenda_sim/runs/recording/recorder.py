"""Writing a run to a folder as it goes, in an order that leaves it whole if the process dies.

Events are only appended. Every other file is replaced at once, after the events that it counts.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Protocol

import msgspec

from ...engine.events import decode
from ...engine.session import Session
from ...errors import AgendaSimError
from ...files import replacing
from ..result import Result
from .checkpoint import Checkpoint, Mark, exact_state, knowledge_of
from .folder import CHECKPOINT, EVENTS, HEADER, LAYOUTS, RESULT, claimed
from .header import Header, new_header
from .layouts import layout_of

CHECKPOINT_SECONDS = 2.0
_CHECKPOINT_SHARE = 0.03
"""Slow checkpoints are spaced out, so that they take no more of the time than this."""
_SMALL_POOL = 100
"""Up to so many tasks, every layout is kept. In a larger pool, those of the tasks played are."""


class Recordable(Protocol):
    """What is needed of a `Run`."""

    result: Result
    session: Session
    own_learner: bool
    writers: list[Callable[[bytes], None]]


class Recorder:
    """The writer of one run's recording."""

    def __init__(self, run: Recordable, folder: Path, header: Header) -> None:
        """The caller has locked `folder`."""
        self.layouts: dict[str, str] = {}
        self.checkpoint_steps: int | None = None
        self._run = run
        self._folder = folder
        self._header = header
        self._temporary = False
        """Whether the folder is about to be deleted, so that finishing it would be wasted."""
        self._laid_out: set[str] = set()
        self._events: BinaryIO | None = None
        self._failure: AgendaSimError | None = None
        self._due = time.monotonic() + CHECKPOINT_SECONDS

    @classmethod
    @contextmanager
    def start(cls, run: Recordable, folder: Path | None = None) -> Iterator["Recorder"]:
        """Record `run`, which has not begun, in a new folder: a temporary one if none is given."""
        if folder is None:
            with tempfile.TemporaryDirectory() as spool, cls.start(run, Path(spool)) as recorder:
                yield recorder
                recorder._temporary = True
            return
        header = new_header(run.result, run.own_learner, folder)
        recorder = cls(run, folder, header)
        with claimed(folder), recorder.attached():
            with recorder._writing():
                _write_json(folder / HEADER, header)
            recorder.append_at(0)
            recorder._keep_layouts()
            yield recorder

    @contextmanager
    def attached(self) -> Iterator[None]:
        """Follow the run. Nothing is written until `append_at` is called."""
        self._run.writers.append(self._add)
        self._run.session.callbacks.append(self._pace)
        try:
            yield
            if self._run.result.ending and not self._temporary:
                self._finish()
        finally:
            self._run.writers.remove(self._add)
            self._run.session.callbacks.remove(self._pace)
            if self._events:
                with suppress(OSError):  # the disk is full, and that has been said
                    self._events.close()

    def append_at(self, size: int) -> None:
        """Write the events from now on after the first `size` bytes of those in the folder."""
        with self._writing():
            (self._folder / RESULT).unlink(missing_ok=True)
            self._events = (self._folder / EVENTS).open("ab")
            self._events.truncate(size)

    def save(self, folder: Path) -> None:
        """Copy the recording to a new folder. Call it from a callback, or after the run."""
        if self._run.result.ending:
            self._finish()
        else:
            self._checkpoint()
        header = new_header(self._run.result, self._run.own_learner, folder)
        with claimed(folder):
            try:
                for name in (EVENTS, LAYOUTS, CHECKPOINT, RESULT):
                    if (self._folder / name).exists():
                        shutil.copyfile(self._folder / name, folder / name)
                _write_json(folder / HEADER, header)
            except OSError as error:
                raise AgendaSimError(f"cannot write in {folder}: {error.strerror}") from None

    def _add(self, line: bytes) -> None:
        if self._failure:  # a policy has caught it; the events must never go on after a gap
            raise self._failure
        if self._events:
            try:
                self._events.write(line + b"\n")
            except OSError as error:
                raise self._fail(error) from None

    def _pace(self, session: Session) -> None:
        if self._events and (session.ending or time.monotonic() >= self._due):
            started = time.monotonic()
            self._checkpoint()
            taken = time.monotonic() - started
            self._due = started + max(CHECKPOINT_SECONDS, taken / _CHECKPOINT_SHARE)

    def _finish(self) -> None:
        self._checkpoint()
        with self._writing():
            self._sync()
            result = self._whole_result()
            summary = result.to_json() | {"full_digest": result.full_digest}
            _write_json(self._folder / RESULT, summary)

    def _whole_result(self) -> Result:
        """The run's result, folded again from the file if it kept no history."""
        result = self._run.result
        if result.keeps_history:
            return result
        whole = Result(result.scenario, result.seed, result.policy)
        whole.seconds = result.seconds
        with (self._folder / EVENTS).open("rb") as lines:
            for line in lines:
                whole.add(decode(line), line.rstrip())
        return whole

    def _checkpoint(self) -> None:
        result, session = self._run.result, self._run.session
        if session.ending == "budget" and self.checkpoint_steps == session.steps:
            return  # keep the one from before the bout ended, from which the budget can be raised
        self._keep_layouts()
        state, tally = exact_state(session) or (None, None)
        mark = Mark(
            layouts=len(self.layouts),
            setup=self._header.digest(self.layouts, len(self.layouts)),
            events=result.event_count,
            digest=result.full_digest,
            steps=session.steps,
            seconds=dict(session.seconds),
            session=state,
        )
        checkpoint = Checkpoint(
            mark,
            knowledge_of(session.learner),
            tally.array if tally else None,
            session.plan.domain.statistics(),
        )
        with self._writing():
            self._sync()
            with replacing(self._folder / CHECKPOINT) as file:
                checkpoint.write(file)
        self.checkpoint_steps = session.steps

    def _keep_layouts(self) -> None:
        result, known = self._run.result, len(self.layouts)
        tasks = result.scenario.tasks
        for task in tasks:
            played = result.tasks[task.name].steps or task.name in result.seconds
            if task.name not in self._laid_out and (played or len(tasks) <= _SMALL_POOL):
                self._laid_out.add(task.name)
                if text := layout_of(result.scenario.domain, task):
                    self.layouts[task.name] = text
        if len(self.layouts) > known:
            with self._writing():
                _write_json(self._folder / LAYOUTS, self.layouts)

    def _sync(self) -> None:
        assert self._events
        self._events.flush()
        os.fsync(self._events.fileno())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if self._failure:
            raise self._failure
        try:
            yield
        except OSError as error:
            raise self._fail(error) from None

    def _fail(self, error: OSError) -> AgendaSimError:
        message = f"cannot write the recording {self._folder}: {error.strerror}"
        if (self._folder / HEADER).exists():
            message += f". Put that right, then continue with: agenda-sim resume {self._folder}"
        self._failure = AgendaSimError(message)
        return self._failure


def _write_json(path: Path, value: object) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
