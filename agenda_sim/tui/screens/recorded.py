"""A recording, with a timeline. The panels fold its events, and a replay plays the episodes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult

from ...learning.learner import Snapshot
from ...runs.recording.reader import Recording
from ...runs.recording.replay import Replay
from ..playing.playback import Playback
from ..playing.player import Player, Reel
from ..widgets.timeline import Timeline
from .page import CLOSING_KEYS, key
from .watch import WATCH_KEYS, WatchScreen

_SEEKS = 20


class RecordedScreen(WatchScreen):
    BINDINGS = [
        key("left", "skip(-1)", "Seek back by a twentieth"),
        key("right", "skip(1)", "Seek on by a twentieth", "Seek"),
        key("left_square_bracket", "switch(False)", "Jump to the previous task switch"),
        key("right_square_bracket", "switch(True)", "Jump to the next task switch", "Jump"),
        key("home", f"skip(-{_SEEKS})", "Go to the start"),
        key("end", f"skip({_SEEKS})", "Go to the end"),
        key("comma", "step_back", "Go back one step"),
        *WATCH_KEYS,
        *CLOSING_KEYS,
    ]

    def __init__(self, recording: Recording, switches: Sequence[int]) -> None:
        """`switches` are the steps of the recording's moves."""
        super().__init__(recording.scenario, recording.header.policy, recording.header.seed)
        self._recording = recording
        self.pace.length = recording.result.total_steps
        self._stops = sorted({0, *switches, self.pace.length})
        self._timeline = Timeline(self.pace.length, self._stops[1:-1])

    def compose(self) -> ComposeResult:
        *panels, footer = super().compose()
        yield from (*panels, self._timeline, footer)

    def on_mount(self) -> None:
        self._rewind(0, [])

    def on_timeline_sought(self, sought: Timeline.Sought) -> None:
        self.seek(sought.step)

    def allow(self, step: int) -> None:
        self.playback.allow(step := min(step, self.pace.length))
        super().allow(step)

    def seek(self, step: int) -> None:
        step = max(0, min(step, self.pace.length))
        if step < max(self.playback.steps, self.player.steps):
            self._rewind(step, [self.playback, self.player])
        else:
            self.allow(step)

    def redraw(self) -> None:
        super().redraw()
        self._timeline.show(self.playback.steps)

    def sight(self) -> Snapshot | str:
        player, steps = self.player, self.playback.steps
        if player.error:
            return player.error
        if steps - player.steps > min(self.pace.speed(steps), steps / 2) and not player.resting:
            return f"Playing up to here… {player.steps / steps:.0%}"
        return player.sight

    def may_run_scratch_afterwards(self) -> bool:
        return False  # a seek back would start another replay beside it

    def action_skip(self, parts: int) -> None:
        self.seek(self.playback.limit + parts * -(-self.pace.length // _SEEKS))

    def action_switch(self, forwards: bool) -> None:
        self.pace.paused, now = True, self.playback.limit
        at = bisect_right(self._stops, now) if forwards else bisect_left(self._stops, now) - 1
        self.seek(self._stops[max(0, min(at, len(self._stops) - 1))])

    def action_step_back(self) -> None:
        self.pace.paused = True
        self.seek(self.playback.limit - 1)

    def _rewind(self, step: int, after: Sequence[Playback]) -> None:
        self.playback = Reel(self._recording, self.rested)
        self.player = Player(self.scenario.graph, partial(Replay, self._recording), self.rested)
        self.allow(step)
        self.playback.start()
        self.player.start(after)
