"""Continuing a recording.

A policy is a plain function, so it is run again from its start and fed the recorded results, with
no training, up to the last checkpoint. From there the run is simulated and checked against the rest
of the record, and only then is anything written.
"""

import os
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from ...engine import events
from ...engine.agenda import Agenda, Policy
from ...engine.bouts import RunningBout
from ...engine.session import MANUAL_TASK, Callback, Session
from ...engine.settings import AgendaSettings
from ...errors import AgendaSimError, under
from ...scenario.policy_catalog import builtin_name
from ...tasks.task import Task
from ..result import Result
from ..runner import Run
from ..user_learner import LearnerLike
from .folder import CHECKPOINT, damaged, locked, reading
from .header import read_header
from .migration import CHANGED_POLICIES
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
        closing = False
        for number, (event, _, end) in enumerate(recording.lines(), 1):
            if isinstance(event, events.Intervened):
                self.interventions.append(event.step)
                budget = event.value if event.setting == _BUDGET else budget
            whole = number, end
            if isinstance(event, events.Bout | events.Evaluated | events.Ended):
                closing = event.step >= budget
                if isinstance(event, events.Evaluated):
                    within_budget = whole
            elif isinstance(event, events.Intervened):
                closing = False
            if not closing:
                within_budget = whole

        self.new_budget = None
        if wanted not in (None, budget):
            self.new_budget = _larger_budget(recording, budget, wanted)
        self.complete = self.new_budget is None and recording.final_digest is not None
        # With a larger budget, the last bout goes on: its end and all after it are written anew.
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


class _Resumed:
    """A run that repeats a recording, and then writes on at its end."""

    def __init__(
        self, recording: Recording, past: _Past, policy: Policy | str, callbacks: Sequence[Callback]
    ) -> None:
        self._recording, self._past, header = recording, past, recording.header
        self._script = script = Script(islice(recording.events(), past.events), past.interventions)
        callbacks = [script.intervene, self._take_over, *callbacks]
        self._run = run = Run(
            recording.scenario, policy, header.seed, recording.own_learner, (), callbacks
        )
        run.result.policy, script.session = header.policy, run.session
        run.session.listeners.insert(0, self._check)
        if recording.checkpoint and recording.checkpoint.mark.session:
            run.session.recorded = _UpToCheckpoint(recording, script)
        if header.format == 1 and policy == header.policy and policy in CHANGED_POLICIES:
            run.policy = partial(_after_the_record, script, run.policy)
        self._recorder = Recorder(run, recording.folder, header)
        self._recorder.layouts = recording.layouts
        self._recorder.checkpoint_steps = recording.checkpoint and recording.checkpoint.mark.steps
        self._caught_up = False

    def play(self) -> Result:
        try:
            with self._recorder.attached():
                if self._run.play().ending:
                    self._script.check_done()
                self._catch_up()
        except Difference as difference:
            raise AgendaSimError(
                f"cannot resume {self._recording.folder}, which is left as it was: the run does "
                "not repeat itself. Is this the same policy, and does it draw only from "
                f"agenda.rng? Its {difference}"
            ) from None
        return self._run.result

    def _check(self, event: events.Event) -> None:
        self._catch_up()
        self._script.check(event)

    def _catch_up(self) -> None:
        if self._script.next is None and not self._caught_up:
            self._caught_up = True
            self._recorder.append_at(self._past.size)

    def _take_over(self, session: Session) -> None:
        """Where the record ends: end manual control, as no user is here, and raise the budget."""
        self._catch_up()
        if self._caught_up and session.manual_task:
            session.intervene(MANUAL_TASK, None)
        if self._caught_up and self._past.new_budget not in (None, session.settings.budget_steps):
            session.intervene(_BUDGET, self._past.new_budget)


def _after_the_record(script: Script, policy: Policy, agenda: Agenda) -> None:
    """Repeat the recorded decisions, which `policy` would not make, and then let it go on."""
    script.repeat_decisions(agenda)
    policy(agenda)


class _UpToCheckpoint:
    """The `RecordedResults` of a recording, as far as its checkpoint."""

    def __init__(self, recording: Recording, script: Script) -> None:
        self._recording, self._script = recording, script

    def recall_bout(self, session: Session, bout: RunningBout) -> events.Bout | None:
        checkpoint, path = self._recording.checkpoint, self._recording.folder / CHECKPOINT
        assert checkpoint is not None
        assert checkpoint.mark.session is not None
        while self._script.done < checkpoint.mark.events:
            if (event := self._script.next) is None:
                raise damaged(path, "it is ahead of the events")
            session.steps = event.step
            if isinstance(event, events.Intervened):
                session.intervene(event.setting, event.value)
            else:
                session.emit(event)  # a user's moves always return to the policy's task
            if isinstance(event, events.Bout) and not event.by_user:
                return event
        with reading(path):
            bout.tally.load(np.asarray(checkpoint.tally))
        self._recording.teach(session.learner, session.graph)
        session.restore(checkpoint.mark.session, bout)
        return None

    def recall_evaluation(self, task: Task, episodes: int) -> events.Evaluated | None:
        recorded = self._script.next
        if not isinstance(recorded, events.Evaluated):
            return None  # and the script will find that the evaluation differs
        return replace(recorded, task=task.name, episodes=episodes)
