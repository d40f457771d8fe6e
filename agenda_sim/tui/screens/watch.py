"""Watching a run, live or recorded: the clock that paces it, and scratch beside it."""

import math
import time

from textual.message import Message

from ...engine.agenda import Policy
from ...learning.learner import LearnerFactory, Snapshot
from ...learning.tally import NEVER
from ...runs.runner import Run
from ...scenario.policy_catalog import builtin_name
from ...scenario.scenario import Scenario
from ...tasks.task import Task
from ..playing.pace import Pace
from ..playing.playback import Playback
from ..playing.player import Player
from ..text.headline import headline
from ..text.wording import short
from ..widgets.canvas import Span
from .dashboard import VIEW_KEYS, DashboardScreen
from .dialogs import Notice
from .generator import GeneratorScreen
from .page import key
from .play import PlayScreen

_EPISODE_SECONDS = 1 / 15
_PANEL_SECONDS = 0.3
_FLAT_OUT_SECONDS = 0.6
"""Drawing holds the interpreter, so each frame costs the run time."""
_QUIT_SECONDS = 0.15

WATCH_KEYS = [
    key("space", "pause", "Pause, or carry on", "Pause"),
    key("full_stop", "step", "Take one step"),
    key("minus", "shift(False)", "Go slower", "Slower"),
    key("plus,equals_sign", "shift(True)", "Go faster", "Faster"),
    key("f", "flat_out", "Go flat out, or back to the one-minute pace", "Flat out", wide=True),
    *VIEW_KEYS,
    key("g", "generator", "Step through the curriculum generator"),
    key("p", "play", "Play the selected or current task yourself"),
]


class WatchScreen(DashboardScreen):
    class Rested(Message):
        """A run is waiting. Its thread posts this."""

    playback: Playback
    """What the panels tell of."""
    player: Player
    """What plays the episode. In a live run it is the same."""

    def __init__(
        self,
        scenario: Scenario,
        policy: Policy | str,
        seed: int,
        learner: LearnerFactory | None = None,
    ) -> None:
        super().__init__(scenario.for_policy(policy))
        self.source = scenario
        """Before any policy's own table is laid over it."""
        self.policy, self.seed, self.learner = policy, seed, learner
        self.pace = Pace(self.scenario.file.agenda.budget_steps)
        self.scratch: Player | None = None
        self._ticked = self._drawn = time.monotonic()
        self._drawn_steps = 0
        self._measured_speed = 0.0
        self._blamed: Playback | None = None

    @property
    def here(self) -> Task:
        return self.scenario.graph.task(self.playback.run_view.here or self.scenario.target)

    @property
    def moving(self) -> bool:
        return not (self.pace.paused or self.playback.over)

    def playbacks(self) -> list[Playback]:
        return [self.playback, self.player, *filter(None, [self.scratch])]

    def on_mount(self) -> None:
        self.set_interval(_EPISODE_SECONDS, self.tick)

    def on_unmount(self) -> None:
        for wait_seconds in (0, _QUIT_SECONDS):
            for playback in set(self.playbacks()):
                playback.stop(wait_seconds)

    def on_watch_screen_rested(self) -> None:
        self.redraw()

    def rested(self) -> None:
        if not self.moving:
            self.post_message(self.Rested())

    def allow(self, step: int) -> None:
        self.player.overlay = bool(self.dashboard.board.overlay)
        self.player.allow(step)

    def hold(self, step: int = 0) -> None:
        """Pause, at `step` if that is still ahead."""
        self.pace.paused = True
        self.allow(max(step, self.playback.steps))
        self.redraw()

    def tick(self) -> None:
        now, steps, pace = time.monotonic(), self.playback.steps, self.pace
        seconds, self._ticked = min(now - self._ticked, 1), now
        self._keep_scratch_level()
        if not self.moving and self.player.resting and (not self.scratch or self.scratch.resting):
            return
        if now - self._drawn >= (_FLAT_OUT_SECONDS if pace.flat_out else _PANEL_SECONDS):
            self._measured_speed = max(0, steps - self._drawn_steps) / (now - self._drawn)
            self.redraw()
            if not self.player.resting:
                self.player.look()
        elif not pace.flat_out and self.is_active:
            self.dashboard.show_episode(self.playback.run_view, self.sight())
        if not (self.moving and self.playback.run_view.here):
            return
        if pace.flat_out:
            self.allow(NEVER)
        elif self.playback.limit - steps <= pace.speed(steps):  # a slow learner builds up no debt
            self.allow(max(steps, self.playback.limit) + pace.due(steps, seconds))

    def redraw(self) -> None:
        if not self.is_current:
            return
        playback, scratch = self.playback, self.scratch.run_view if self.scratch else None
        self._drawn, self._drawn_steps = time.monotonic(), playback.steps
        words = headline(self.scenario, playback, scratch, self.status.palette)
        policy = getattr(self.policy, "__name__", self.policy)
        self.status.show(
            f"{self.scenario.name} · {policy} · seed {self.seed}", words, self._state()
        )
        self.dashboard.show_progress(playback.run_view, scratch, playback.steps)
        self.dashboard.show_episode(playback.run_view, self.sight())
        if playback.error and playback is not self._blamed:
            self._blamed = playback
            self.app.push_screen(Notice("The run stopped", playback.error))

    def sight(self) -> Snapshot | str:
        return self.player.sight

    def action_pause(self) -> None:
        if self.pace.paused:
            self.pace.paused = False
            self.redraw()
        else:
            self.hold()

    def action_step(self) -> None:
        self.hold(max(self.playback.steps, self.playback.limit * self.pace.paused) + 1)

    def action_shift(self, faster: bool) -> None:
        self.pace.shift(self.playback.steps, faster)
        self.allow(self.playback.steps)
        self.redraw()

    def action_flat_out(self) -> None:
        self.pace.chosen = None if self.pace.flat_out and not self.pace.paused else math.inf
        self.pace.paused = False
        self.allow(self.playback.steps)
        self.redraw()

    def action_overlay(self) -> None:
        super().action_overlay()
        self.allow(self.playback.limit)

    def action_generator(self) -> None:
        self.hold()
        self.app.push_screen(GeneratorScreen(self.scenario))

    def action_play(self) -> None:
        self.hold()
        self.app.push_screen(
            PlayScreen(self.scenario, self.dashboard.selected or self.here, self.seed)
        )

    def _keep_scratch_level(self) -> None:
        """Scratch keeps step where it cannot disturb the run. Otherwise it waits for the end."""
        player = self.player
        if self.scratch is None:
            if builtin_name(self.policy) == "scratch" or not player.steps:
                return
            if not (player.self_contained or self.may_run_scratch_afterwards()):
                return
            scenario, seed, learner = self.source, self.seed, self.learner
            self.scratch = Player(
                scenario.graph,
                lambda listeners, callbacks: Run(
                    scenario, "scratch", seed, learner, listeners, callbacks
                ),
                self.rested,
            )
            self.scratch.start()
        limit = NEVER if player.over else 0 if self.pace.flat_out else self.playback.steps
        if self.scratch.limit != limit:
            self.scratch.allow(limit)

    def may_run_scratch_afterwards(self) -> bool:
        return self.player.run_view.ended is not None

    def _state(self) -> list[Span]:
        palette, pace, playback = self.status.palette, self.pace, self.playback
        if playback.over:
            finished = playback.run_view.ended
            state = ("■ finished", palette.good) if finished else ("■ stopped", palette.bad)
        elif pace.paused:
            state = "‖ paused", f"bold {palette.target}"
        elif pace.flat_out:
            state = f"▶▶ flat out, {short(round(self._measured_speed))}/s", palette.good
        else:
            speed = short(round(pace.speed(playback.steps)))
            state = f"▶ {speed}/s{'' if pace.chosen else ' auto'}", palette.good
        budget = short(
            playback.run_view.settings.get("budget_steps") or self.scenario.file.agenda.budget_steps
        )
        return [
            state,
            (f"  step {playback.steps:,}", palette.text),
            (f" of {budget}", palette.muted),
        ]
