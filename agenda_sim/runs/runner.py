"""One run of a scenario."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from ..engine.agenda import Policy
from ..engine.events import Event, Listener, encode
from ..engine.following import follow
from ..engine.session import Callback, Session
from ..errors import AgendaSimError
from ..learning.learner import Learner
from ..scenario.policy_catalog import builtin_name
from ..scenario.scenario import Scenario, ScenarioLike, load_scenario
from ..tasks.domain import Domain
from .progress import run_progress
from .recording.recorder import Recorder
from .result import Result
from .tensorboard import TensorBoard
from .user_learner import LearnerLike, learner_from


class Run:
    """A run that is ready to `play`. Its `result` grows as it does."""

    policy: Policy
    result: Result
    session: Session
    _board: TensorBoard | None
    own_learner: bool
    """Whether the learner was given in Python, and not by the scenario."""

    def __init__(
        self,
        scenario: Scenario,
        policy: Policy | str | None = None,
        seed: int | None = None,
        learner: LearnerLike | None = None,
        listeners: Sequence[Listener] = (),
        callbacks: Sequence[Callback] = (),
        history: bool = True,
        tensorboard: str | os.PathLike[str] | None = None,
    ) -> None:
        seed = scenario.file.seed if seed is None else seed
        if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**63):
            raise AgendaSimError(f"seed should be a whole number from 0 up, found {seed!r}")
        self._board = None if tensorboard is None else TensorBoard(tensorboard)
        listeners = [*listeners, self._board] if self._board else listeners
        self.policy, name = scenario.find_policy(policy)
        scenario = scenario.for_policy(self.policy)
        plan = replace(scenario.plan, domain=scenario.domain.for_run())
        _check_wins(scenario)
        agent = new_learner(scenario, plan.domain, int(seed), learner)
        self.own_learner = learner is not None
        self.writers: list[Callable[[bytes], None]] = []
        """Each takes every event as a line of JSON."""
        self.session = Session(plan, agent, int(seed), [self._add, *listeners], callbacks)
        self.result = Result(scenario, int(seed), name, self.session.graph)
        self.result.learner, self.result.seconds = agent, self.session.seconds
        self.result.domain, self.result.keeps_history = plan.domain, history

    def play(self, out: str | os.PathLike[str] | None = None) -> Result:
        """Run to the end, or until `stop`. With `out`, keep a recording in that new folder."""
        with (
            nullcontext() if out is None else Recorder.start(self, Path(out).expanduser()),
            self._board.writing(self.result) if self._board else nullcontext(),
        ):
            try:
                follow(self.policy, self.session)
            except AgendaSimError as error:
                if error.key:  # a setting that proved wrong only in training
                    raise self.result.scenario.origin.place(error) from None
                raise
        return self.result

    def stop(self) -> None:
        """Make `play` return soon, with the result unfinished. Any thread may call this."""
        self.session.stop_request.set()

    def _add(self, event: Event) -> None:
        line = encode(event)
        self.result.add(event, line)
        for write in self.writers:
            write(line)


def new_learner(
    scenario: Scenario, domain: Domain, seed: int, given: LearnerLike | None
) -> Learner:
    """The learner that is `given`, or else the one that the scenario names."""
    with scenario.origin.blamed():
        return learner_from(given, domain, scenario.file.learner, seed)


def _check_wins(scenario: Scenario) -> None:
    """Before any training, make sure that the domain can tell wins, if the run depends on them."""
    required = scenario.file.agenda.success_rate is not None
    if required or scenario.tests or len(scenario.tasks) > 1:
        with scenario.origin.blamed():
            scenario.domain.check_wins(scenario.tasks, required)


def check(scenario: Scenario, policy: str | None = None) -> Result:
    """Raise for any mistake that a run would meet before its first step, and give its start."""
    trial: Run = Run(scenario, policy, callbacks=[lambda _: trial.stop()])
    if builtin_name(trial.result.policy):  # a user's own is only loaded
        with scenario.origin.blamed():
            trial.play()
    return trial.result


def run(
    scenario: ScenarioLike,
    policy: Policy | str | None = None,
    seed: int | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    learner: LearnerLike | None = None,
    out: str | os.PathLike[str] | None = None,
    listener: Listener | None = None,
    tensorboard: str | os.PathLike[str] | None = None,
) -> Result:
    """Run a scenario headless, and with `out`, record it in that new folder.

    `overrides` sets dotted keys, such as {"learner.alpha": 0.5}. `listener` is called with each
    event as it happens. `tensorboard` is a folder for the run's curves.
    """
    listeners = [listener] if listener else []
    loaded = load_scenario(scenario, overrides)
    with run_progress() if "ipykernel" in sys.modules else nullcontext() as progress:
        callbacks = [progress] if progress else []
        ready = Run(loaded, policy, seed, learner, listeners, callbacks, tensorboard=tensorboard)
        return ready.play(out)
