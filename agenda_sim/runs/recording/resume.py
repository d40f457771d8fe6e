"""Continuing a recording.

A policy is a plain function, so it is run again from its start and fed the recorded results, with
no training, up to the last checkpoint. From there the run is simulated and checked against the rest
of the record, and only then is anything written.
"""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...engine import events
from ...engine.agenda import Policy
from ...engine.session import MANUAL_TASK, Callback, Session
from ...engine.settings import AgendaSettings
from ...errors import AgendaSimError, under
from ...learning.tally import Stop
from ...scenario.policy_catalog import builtin_name
from ...tasks.task import Task
from ..result import Result
from ..runner import Run
from ..user_learner import LearnerLike
from .checkpoint import Checkpoint
from .folder import CHECKPOINT, damaged, locked
from .header import read_header
from .reader import Recording
from .recorder import Recorder
from .script import Difference, Script

_BUDGET = "budget_steps"


def resume(
    folder: str | os.PathLike[str],
    policy: Policy | str | None = None,
    budget_steps: int | None = None,
    *,
    trust: bool = False,
    learner: LearnerLike | None = None,
    callbacks: Sequence[Callback] = (),
) -> Result:
    """Continue a recorded run to its end, or to a larger budget. Give your own `policy` again."""
    folder = Path(folder).expanduser()
    read_header(folder)  # before the lock, which would leave a file in a folder that is not ours
    with locked(folder):
        recording = Recording(folder, trust, learner)
        result, past = recording.result, _Past(recording, budget_steps)
        if past.complete:
            return result
        recorded = recording.header.policy
        if policy is None and not builtin_name(recorded):
            raise AgendaSimError(
                f"{folder} was recorded with the policy {recorded!r}, which runs only if you "
                "name it again: add --policy FILE.py:FUNCTION"
            )
        return _Resumed(recording, past, policy or recorded, callbacks).play()


class _Past:
    """How much of a recording stands, and what the user did in it."""

    def __init__(self, recording: Recording, wanted: int | None) -> None:
        self.interventions: list[int] = []
        budget: Any = recording.scenario.file.agenda.budget_steps
        whole = within_budget = 0, 0
        for number, (event, _, end) in enumerate(recording.lines(), 1):
            if isinstance(event, events.Intervened):
                self.interventions.append(event.step)
                budget = event.value if event.setting == _BUDGET else budget
            whole = number, end
            if not (isinstance(event, events.Bout | events.Ended) and event.step >= budget):
                within_budget = whole

        self.new_budget = None
        if wanted not in (None, budget):
            self.new_budget = _larger_budget(recording, budget, wanted)
        self.complete = self.new_budget is None and recording.final_digest is not None
        # With a larger budget, the last bout goes on: its end and the run's are written anew.
        self.events, self.size = within_budget if self.new_budget else whole


def _larger_budget(recording: Recording, budget: int, wanted: int | None) -> int:
    result = recording.result
    if result.ending not in (None, "budget"):
        why = "it reached its threshold" if result.reached else "its policy returned"
        raise AgendaSimError(f"a larger budget would not extend {recording.folder}: {why}")
    with under("agenda"):
        wanted = AgendaSettings.parse({_BUDGET: wanted}).budget_steps
    if wanted <= (least := max(budget, result.total_steps)):
        raise AgendaSimError(f"a new budget should be above {least:,} steps, found {wanted:,}")
    return wanted


class _Resumed(Run):
    def __init__(
        self, recording: Recording, past: _Past, policy: Policy | str, callbacks: Sequence[Callback]
    ) -> None:
        self._recording, self._past = recording, past
        self._script = Script(islice(recording.events(), past.events), past.interventions)
        header = recording.header
        callbacks = [self._script.pace, self._take_over, *callbacks]
        super().__init__(
            recording.scenario, policy, header.seed, recording.own_learner, (), callbacks
        )
        self.result.policy = header.policy
        self._recorder = Recorder(self, recording.folder, header)
        self._recorder.layouts = recording.layouts
        self._recorder.checkpoint_steps = recording.checkpoint and recording.checkpoint.mark.steps
        self._caught_up = False

    def _session(self, *parts: Any) -> Session:
        return _Recalling(self._recording, self._script, *parts)

    def _follow(self) -> None:
        try:
            with self._recorder.attached():
                super()._follow()
                self._script.check_done()
                self._catch_up()
        except Difference as difference:
            raise AgendaSimError(
                f"cannot resume {self._recording.folder}, which is left as it was: the run does "
                "not repeat itself. Is this the same policy, and does it draw only from "
                f"agenda.rng? Its {difference}"
            ) from None

    def _add(self, event: events.Event) -> None:
        self._catch_up()
        self._script.check(event)
        super()._add(event)

    def _catch_up(self) -> None:
        if self._script.next is None and not self._caught_up:
            self._caught_up = True
            self._recorder.append_at(self._past.size)

    def _take_over(self, session: Session) -> None:
        """Where the record ends: hand the wheel back, as no user is here, and raise the budget."""
        self._catch_up()
        if self._caught_up and session.manual_task:
            session.intervene(MANUAL_TASK, None)
        if self._caught_up and self._past.new_budget not in (None, session.settings.budget_steps):
            session.intervene(_BUDGET, self._past.new_budget)


class _Recalling(Session):
    """A session that answers from the record until it comes to the checkpoint."""

    def __init__(self, recording: Recording, script: Script, *parts: Any) -> None:
        super().__init__(*parts)
        self._recording, self._script = recording, script
        checkpoint = recording.checkpoint
        self._ahead = checkpoint if checkpoint and checkpoint.tally is not None else None

    def train(self, task: Task, stop: Stop, sources: Sequence[Task] | None) -> events.Bout:
        if self._ahead is None:
            return super().train(task, stop, sources)
        tally = self._begin(task, stop, sources)
        while self._script.done < self._ahead.mark.events:
            event = self._recall()
            if isinstance(event, events.Bout) and not event.by_user:
                return event
        tally.array[:] = self._ahead.tally
        self._restore(self._ahead)
        return self._carry_on(task, stop, tally)

    def evaluate(self, task: Task, episodes: int) -> events.Evaluated:
        if self._ahead is None:
            return super().evaluate(task, episodes)
        recorded = self._script.next
        if not isinstance(recorded, events.Evaluated):
            return super().evaluate(task, episodes)  # which the script then finds to differ
        self.steps = recorded.step
        self.emit(event := replace(recorded, task=task.name, episodes=episodes))
        return event

    def _recall(self) -> events.Event:
        if (event := self._script.next) is None:
            raise damaged(self._recording.folder / CHECKPOINT, "it is ahead of the events")
        self.steps = event.step
        if isinstance(event, events.Intervened):
            self.intervene(event.setting, event.value)
        else:
            self.emit(event)  # a user's moves always return to the policy's task
        return event

    def _restore(self, checkpoint: Checkpoint) -> None:
        self._ahead = None
        self._recording.teach(self.learner)
        self.steps, self.schedule = checkpoint.mark.steps, checkpoint.mark.schedule
        self.seconds.update(checkpoint.mark.seconds)
