"""Finding out how long a run will be, so that the screen can pace it."""

import time

from ...engine.session import Session
from ...learning.tally import NEVER
from .run_playback import RunPlayback
from .setup import Setup

_CPU_SECONDS = 5.0


class DryRun(RunPlayback):
    """A hidden copy of a run, played flat out, which gives up after a few seconds.

    A user's code is never run twice, so scratch stands in for a user's policy.
    """

    def __init__(self, setup: Setup) -> None:
        self.exact = setup.has_builtin_policy
        """Whether it is the same run, and not a stand-in."""
        played = setup if self.exact else setup.from_scratch()
        super().__init__(
            setup.scenario.graph,
            lambda listeners, callbacks: played.run(listeners, [self._give_up, *callbacks]),
        )
        self._deadline: float | None = None
        self.allow(NEVER)

    @staticmethod
    def suits(setup: Setup) -> bool:
        """Whether a threshold may end the run early, and a copy of it would disturb nothing."""
        return setup.scenario.threshold is not None and setup.self_contained

    @property
    def length(self) -> int | None:
        """The steps that it took, once it has ended."""
        return ended.step if (ended := self.run_view.ended) else None

    @property
    def finish(self) -> int | None:
        """The step at which the real run will reach its threshold, if that is known."""
        ended = self.run_view.ended
        return ended.step if self.exact and ended and ended.reached else None

    def _give_up(self, session: Session) -> None:
        if session.steps and self._deadline is None:  # compiling is over
            self._deadline = time.thread_time() + _CPU_SECONDS
        if self._deadline and time.thread_time() > self._deadline:
            self.stop()
