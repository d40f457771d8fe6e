"""What a panel shows of an episode."""

from collections.abc import Mapping
from typing import NamedTuple

from ...learning.learner import Snapshot
from ..text.wording import counted, short


class Sight(NamedTuple):
    """One moment of an episode. The name and the picture are taken together, so they agree."""

    task: str = ""
    snapshot: Snapshot | None = None
    note: str = ""
    """How the episode ended, or why there is no snapshot."""
    training: bool = True
    """False in a demonstration."""
    path: Mapping[tuple[int, int], str] = {}
    """For a row and column that the agent has left: the glyph of the action that it took."""

    @property
    def stride(self) -> int:
        """The steps of the run for each step of this episode."""
        return self.snapshot.stride if self.snapshot else 1

    @property
    def progress(self) -> str:
        """How the episode stands, or why it is not shown."""
        if self.snapshot is None:
            return self.note
        steps, earned = self.snapshot.episode_steps, short(self.snapshot.episode_return)
        return f"{self.note or 'this episode'}: {counted(steps, 'step')}, return {earned}"
