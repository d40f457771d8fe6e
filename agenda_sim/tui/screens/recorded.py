"""A recording, with a timeline. The panels fold its events, and a replay plays the episodes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress

from textual.app import ComposeResult

from ...engine.events import Listener
from ...engine.session import Callback
from ...errors import AgendaSimError
from ...runs.recording.reader import Recording
from ...runs.recording.replay import Replay
from ...runs.runner import Run
from ..playing.playback import EventPlayback
from ..playing.run_playback import RunPlayback
from ..playing.setup import Setup
from ..playing.sight import Sight
from ..widgets.inspector import first_snapshot
from ..widgets.timeline import Timeline
from .page import CLOSING_KEYS, key
from .watch import WATCH_KEYS, WatchScreen

_SEEKS = 20


class RecordedScreen(WatchScreen):
    """A recording, through which the user can seek."""

    BINDINGS = [
        key("left", "skip(-1)", "Seek back by a twentieth"),
        key("right", "skip(1)", "Seek on by a twentieth", "Seek"),
        key("left_square_bracket", "switch(False)", "Jump to the previous task switch"),
        key(
            "right_square_bracket",
            "switch(True)",
            "Jump to the next task switch",
            "Jump",
            wide=True,
        ),
        key("home", f"skip(-{_SEEKS})", "Go to the start"),
        key("end", f"skip({_SEEKS})", "Go to the end"),
        key("comma", "step_back", "Go back one step"),
        *WATCH_KEYS,
        *CLOSING_KEYS,
    ]

    def __init__(self, recording: Recording, switches: Sequence[int]) -> None:
        """`switches` are the steps of the recording's moves."""
        super().__init__(Setup(recording.scenario, recording.header.policy, recording.header.seed))
        self._recording = recording
        self.pace.length = recording.result.total_steps
        self._stops = sorted({0, *switches, self.pace.length})
        self._timeline = Timeline(self.pace.length, self._stops[1:-1])
        self._rewind()

    @property
    def length(self) -> int:
        return self.pace.length

    @property
    def sight(self) -> Sight:
        simulation, steps = self.simulation, self.steps
        if simulation.error:
            return Sight(note=simulation.error)
        behind = steps - simulation.steps
        if behind > min(self.pace.speed(steps), steps / 2) and not simulation.resting:
            return Sight(note=f"Playing up to here… {simulation.steps / steps:.0%}")
        sight, here = simulation.sight, self.playback.run_view.here
        if not behind and sight.snapshot and sight.training and simulation.run_view.here != here:
            # The events have made a move that the replay makes only with its next step.
            with suppress(AgendaSimError):
                return Sight(here or "", first_snapshot(self.scenario, self.here))
        return sight

    def compose(self) -> ComposeResult:
        *panels, footer = super().compose()
        yield from (*panels, self._timeline, footer)

    def on_mount(self) -> None:
        self._start(0)

    def on_timeline_sought(self, sought: Timeline.Sought) -> None:
        self.seek(sought.step)

    def allow(self, step: int) -> None:
        super().allow(min(step, self.pace.length))

    def seek(self, step: int) -> None:
        """Go to `step`. To go back, both playbacks start again."""
        step = max(0, step)
        if step < max(self.playback.steps, self.simulation.steps):
            self.playback.stop()
            self.simulation.stop()
            self._rewind()
            self._start(step)
        else:
            self.allow(step)

    def draw_panels(self) -> None:
        super().draw_panels()
        self._timeline.show(self.steps)

    def action_skip(self, parts: int) -> None:
        self.seek(self.limit + parts * -(-self.pace.length // _SEEKS))

    def action_switch(self, forwards: bool) -> None:
        self.pace.paused, now = True, self.limit
        at = bisect_right(self._stops, now) if forwards else bisect_left(self._stops, now) - 1
        self.seek(self._stops[max(0, min(at, len(self._stops) - 1))])

    def action_step_back(self) -> None:
        self.pace.paused = True
        self.seek(self.limit - 1)

    def _rewind(self) -> None:
        def replay(listeners: Sequence[Listener], callbacks: Sequence[Callback]) -> Run:
            return Replay(self._recording, listeners, callbacks, history=False).run

        self.playback = EventPlayback(self._recording, self.rested)
        self.simulation = RunPlayback(self.scenario.graph, replay, self.rested)

    def _start(self, step: int) -> None:
        self.allow(step)
        self.playback.start()
        self.simulation.start()
