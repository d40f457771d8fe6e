"""What the screens of a run and of a race share: the step clock, and the episodes on show."""

import math
import time
from collections.abc import Sequence

from textual.message import Message

from ...learning.tally import NEVER
from ...scenario.scenario import Scenario
from ..playing.demonstration import Demonstration, LevelSet, level_sets
from ..playing.pace import Pace
from ..playing.playback import Playback
from ..playing.run_playback import RunPlayback
from ..text.wording import short
from ..widgets.board import OVERLAYS
from ..widgets.canvas import Span
from ..widgets.status import Status
from ..widgets.task_panel import TaskPanel
from .page import Page, key

_FRAME_SECONDS = 1 / 15
_PANEL_SECONDS = 0.3
_FLAT_OUT_SECONDS = 0.6
"""Drawing holds the interpreter, so each frame costs the run time."""
_QUIT_SECONDS = 0.15

PACE_KEYS = [
    key("space", "pause", "Pause, or carry on", "Pause"),
    key("full_stop", "step", "Take one step"),
    key("minus", "shift(False)", "Go slower"),
    key("plus,equals_sign", "shift(True)", "Go faster", "Faster"),
    key("f", "flat_out", "Go flat out, or back to the default pace", "Flat out", wide=True),
    key("v", "demonstrate", "Show the agent at play on each target and test", "At play"),
    key("o", "overlay", "Overlay the greedy policy, the values, or nothing", "Overlay", wide=True),
    key("m", "heat_map", "Show the tasks as a heat map, or as a graph", "Map", wide=True),
    key("c", "colour", "Colour the tasks by wins, latest return or steps"),
]


class PacedScreen(Page):
    """A screen whose runs keep to one step clock. A subclass says which runs, and draws them."""

    class Rested(Message):
        """A run is waiting. Its thread posts this."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        super().__init__()
        self.scenario, self.seed = scenario, seed
        self.status = Status()
        self.pace = Pace(scenario.file.agenda.budget_steps)
        self.limit = 0
        """The step that the runs may go on to."""
        self.overlay = 0
        """An index of `OVERLAYS`."""
        self.demonstrated: LevelSet | None = None
        """Where the user has asked to see the agent play."""
        self._level_sets = level_sets(scenario)
        self._ticked = self._drawn = time.monotonic()
        self._drawn_steps = 0
        self._measured_speed = 0.0

    @property
    def clocked(self) -> Sequence[Playback]:
        """The playbacks that the step clock follows."""
        raise NotImplementedError

    @property
    def shown(self) -> Sequence[RunPlayback]:
        """The runs whose episodes are on the screen."""
        raise NotImplementedError

    @property
    def hidden(self) -> Sequence[Playback | None]:
        """Any others that the screen has started."""
        raise NotImplementedError

    def draw_panels(self) -> None:
        """Draw everything but the episodes."""
        raise NotImplementedError

    def draw_episodes(self) -> None:
        """Draw the `sight` of each run that is shown."""
        raise NotImplementedError

    @property
    def steps(self) -> int:
        """The clock: the step of the run that is furthest behind, or of the last to end."""
        going = [each.steps for each in self.clocked if not each.over]
        return min(going) if going else max(each.steps for each in self.clocked)

    @property
    def over(self) -> bool:
        return all(each.over for each in self.clocked)

    @property
    def moving(self) -> bool:
        return not (self.pace.paused or self.over)

    def playbacks(self) -> set[Playback]:
        """Every thread of this screen."""
        return {*self.clocked, *self.shown, *filter(None, self.hidden)}

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())
        self.set_interval(_FRAME_SECONDS, self.tick)

    def on_unmount(self) -> None:
        for playback in self.playbacks():
            playback.stop()
        for playback in self.playbacks():
            playback.join(_QUIT_SECONDS)

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_paced_screen_rested(self) -> None:
        if self.moving or not any(run.demonstration for run in self.shown):
            self.redraw()

    def rested(self) -> None:
        """What a run's thread calls as it starts to wait."""
        if not self.moving:
            self.post_message(self.Rested())

    def replace_with(self, screen: "PacedScreen") -> None:
        """Close this screen, and open `screen` at the same speed and with the same overlay."""
        screen.pace.chosen, screen.overlay = self.pace.chosen, self.overlay
        self.app.switch_screen(screen)

    def allow(self, step: int) -> None:
        """Let the runs go on to `step`."""
        self.limit = step
        for run in self.shown:
            run.overlay = bool(self.overlay)
        for playback in {*self.clocked, *self.shown}:
            playback.allow(step)

    def hold(self, step: int = 0) -> None:
        """Pause, at `step` if that is still ahead."""
        self.pace.paused = True
        self.allow(max(step, self.steps))
        self.redraw()

    def tick(self) -> None:
        """Draw a frame, and allow the steps that have come due."""
        now, steps, pace = time.monotonic(), self.steps, self.pace
        seconds, self._ticked = min(now - self._ticked, 1), now
        pace.stride = max(run.sight.stride for run in self.shown)
        playing = self._demonstrate()
        if not (self.moving or playing) and all(each.resting for each in self.playbacks()):
            return
        hurried = pace.flat_out and self.moving
        if now - self._drawn >= (_FLAT_OUT_SECONDS if hurried else _PANEL_SECONDS):
            self._measured_speed = max(0, steps - self._drawn_steps) / (now - self._drawn)
            self.redraw()
            for run in self.shown:
                if not run.resting:
                    run.look()
        elif (playing or not hurried) and self.is_active:
            self.draw_episodes()
        if not (self.moving and all(each.over or each.run_view.here for each in self.clocked)):
            return
        if pace.flat_out:
            self.allow(NEVER)
        elif self.limit - steps <= pace.speed(steps):  # a slow learner builds up no debt
            self.allow(max(steps, self.limit) + pace.due(steps, seconds))

    def redraw(self) -> None:
        """Draw everything."""
        if self.is_current:
            self._drawn, self._drawn_steps = time.monotonic(), self.steps
            self.draw_panels()
            self.draw_episodes()

    def clock(self, length: int | None) -> list[Span]:
        """The state of play and the step. `length` is the last step, if that is certain."""
        palette, pace = self.status.palette, self.pace
        if self.over and any(each.error for each in self.clocked):
            state = "■ stopped", palette.bad
        elif self.over:
            state = "■ finished", palette.muted
        elif pace.paused:
            state = "‖ paused", f"bold {palette.target}"
        elif pace.flat_out:
            state = f"▶▶ flat out, {short(round(self._measured_speed))}/s", palette.good
        else:
            speed = short(round(pace.speed(self.steps)))
            state = f"▶ {speed} steps/s", palette.good
        total = "" if length is None else f" of {short(length)}"
        return [state, (f"  step {self.steps:,}", palette.text), (total, palette.muted)]

    def action_pause(self) -> None:
        if self.pace.paused:
            self.pace.paused = False
            self.redraw()
        else:
            self.hold()

    def action_step(self) -> None:
        self.hold(max(self.steps, self.limit * self.pace.paused) + self.pace.stride)

    def action_shift(self, faster: bool) -> None:
        self.pace.shift(self.steps, faster)
        self.allow(self.steps)
        self.redraw()

    def action_flat_out(self) -> None:
        self.pace.chosen = None if self.pace.flat_out and not self.pace.paused else math.inf
        self.pace.paused = False
        self.allow(self.steps)
        self.redraw()

    def action_demonstrate(self) -> None:
        choices = [None, *self._level_sets]
        self.demonstrated = choices[(choices.index(self.demonstrated) + 1) % len(choices)]
        self._demonstrate()
        self.redraw()

    def action_overlay(self) -> None:
        self.overlay = (self.overlay + 1) % len(OVERLAYS)
        self.allow(self.limit)
        self.redraw()

    def action_heat_map(self) -> None:
        for panel in self.query(TaskPanel):
            panel.toggle_heat_map()
        self.redraw()

    def action_colour(self) -> None:
        for panel in self.query(TaskPanel):
            panel.next_colouring()
        self.redraw()

    def _demonstrate(self) -> bool:
        """Give each run the demonstration that it should show, and say whether any is playing."""
        finale = [each for each in self._level_sets if each.held_out] or self._level_sets
        playing = False
        for run in self.shown:
            ended = run.run_view.ended is not None
            sets = [self.demonstrated] if self.demonstrated else finale * ended
            if new := sets != (run.demonstration.sets if run.demonstration else []):
                run.demonstration = Demonstration(sets, self.seed) if sets else None
            frozen = self.over and self.pace.paused
            if new or (run.demonstration and not frozen and self.is_current):
                run.look()
                playing = True
        return playing
