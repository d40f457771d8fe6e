"""The coach: an agenda for a training loop that the user owns."""

import inspect
import logging
import multiprocessing
import os
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Self

import cloudpickle

from ..engine.agenda import Policy
from ..errors import AgendaSimError
from ..runs.result import Result
from ..scenario.scenario import Scenario, ScenarioLike, load_scenario
from .driver import Driver
from .history import History
from .remote import RemoteCall
from .wrapper import EnvMaker

Act = Callable[[Any], Any]


class _Setup(NamedTuple):
    """What a coach's run is made from."""

    scenario: Scenario
    policy: bytes | None
    """A pickle from before the run, when the policy had no state. None if it has no pickle."""
    seed: int
    judged: bool


class Coach:
    """One policy that chooses the task at each reset of every environment from `make_env`.

    `act` gives the greedy action for an observation. Without it nothing can be evaluated, so the
    scenario's threshold and tests do not apply. `tensorboard` is a folder for the run's scalars.

    A pickled coach carries on from where it was saved. Only in a worker process of a coach that is
    still open does a copy serve that coach instead.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        policy: Policy | str | None = None,
        seed: int | None = None,
        *,
        overrides: Mapping[str, Any] | None = None,
        act: Act | None = None,
        tensorboard: str | os.PathLike[str] | None = None,
    ) -> None:
        unjudged = {} if act else {"agenda.threshold": None, "agenda.success_rate": None}
        loaded = load_scenario(scenario, {**(overrides or {}), **unjudged})
        self._driver = Driver(loaded, policy, seed, act is not None, tensorboard)
        self._driver.act = act
        pickled = _pickled(policy, pickle.dumps) or _pickled(policy, cloudpickle.dumps)
        self._setup = _Setup(loaded, pickled, self.result.seed, act is not None)
        self._maker = self._serve()

    @property
    def result(self) -> Result:
        """What has happened so far. It is final once the coach is `done`."""
        return self._driver.result

    @property
    def done(self) -> bool:
        """Whether the agenda has ended. From then on, every episode is on the target."""
        return self._driver.done

    @property
    def act(self) -> Act | None:
        """The greedy policy that evaluations play."""
        return self._driver.act

    @act.setter
    def act(self, act: Act) -> None:
        self._driver.act = act

    @property
    def make_env(self) -> EnvMaker:
        """A function of `render_mode=None` that gives a new environment, in any process here."""
        return self._maker

    def close(self) -> None:
        """End the agenda here, as if its budget were spent."""
        if (maker := vars(self).get("_maker")) and maker.coach.is_home:
            maker.coach.close()
        if "_driver" in vars(self):
            self._driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        if self._setup.policy is None:
            logging.getLogger(__name__).warning(
                "The coach's policy cannot be pickled, so a saved copy cannot carry on."
            )
        saved = self._driver.history(), self._pickled_act()
        # The maker comes first, as loading it gives a worker the script's environments.
        return {"_original": self._maker, "_setup": self._setup, "_saved": saved}

    # A copy finds these two on first use, as it may be in a worker that needs no run of its own.

    @cached_property
    def _driver(self) -> Driver:
        scenario, policy, seed, judged = self._setup
        if policy is None:
            raise AgendaSimError("the saved coach cannot carry on: its policy could not be pickled")
        driver = Driver(scenario, pickle.loads(policy), seed, judged)
        history, act = self._saved
        with suppress(AttributeError, ImportError):  # this script has no function of that name
            driver.act = pickle.loads(act) if isinstance(act, bytes) else act
        driver.replay(history)
        return driver

    @cached_property
    def _maker(self) -> EnvMaker:
        in_worker = multiprocessing.parent_process() is not None
        return self._original if in_worker and self._original.coach.is_away() else self._serve()

    _saved: tuple[History, bytes | Act | None]
    _original: EnvMaker
    _pickling_act = False

    def _serve(self) -> EnvMaker:
        return EnvMaker(self.result.scenario, RemoteCall(self._driver.answer), self.result.domain)

    def _pickled_act(self) -> bytes | Act | None:
        """A function's name; or a method itself, so that it stays that of a model saved with it."""
        if self._pickling_act:  # `act` leads back to this coach
            return None
        self._pickling_act = True
        try:
            pickled = _pickled(self.act, pickle.dumps)
        finally:
            self._pickling_act = False
        return pickled if pickled is None or inspect.isfunction(self.act) else self.act


def _pickled(thing: object, dumps: Callable[[object], bytes]) -> bytes | None:
    try:
        return dumps(thing)
    except Exception:
        return None
