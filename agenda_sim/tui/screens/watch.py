"""Watching a run, live or recorded: the clock that paces it, and the keys that both kinds have."""

import math
import time

from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Footer

from ...experiments.runner import Run
from ...experiments.scenario import Scenario
from ...learning.tally import NEVER
from ..headline import headline
from ..pace import Pace
from ..player import Player, RunMaker
from ..rehearsal import self_contained
from ..widgets.board import OVERLAYS
from ..widgets.canvas import Span
from ..widgets.dashboard import ZOOMS, Dashboard
from ..widgets.diagram import TaskPicker
from ..widgets.status import Status
from ..wording import short
from .dialogs import Notice
from .generator import GeneratorScreen
from .page import Page, key
from .play import PlayScreen

_FRAME_SECONDS = 1 / 15
_SLOW_FRAME_SECONDS = 0.3
_FLAT_OUT_FRAME_SECONDS = 0.5
"""Drawing holds the interpreter, so each frame costs the run time."""
_QUIT_SECONDS = 0.2

PACE_KEYS = [
    key("space", "pause", "Pause, or carry on", "Pause"),
    key("full_stop", "step", "Take one step"),
    key("minus", "shift(False)", "Go slower", "Slower"),
    key("plus,equals_sign", "shift(True)", "Go faster", "Faster"),
    key("f", "flat_out", "Go flat out, or back to the one-minute pace"),
]
VIEW_KEYS = [
    key("down", "select(1)", "Select the next task, and inspect it", "Task", shown="↓"),
    key("up", "select(-1)", "Select the previous task"),
    key("m", "heat_map", "Show the tasks as a heat map, or as a graph", "Map"),
    key("c", "colour", "Colour the tasks by steps spent, or by return"),
    key("o", "overlay", "Overlay the greedy policy, the values, or nothing"),
    key("g", "generator", "Step through the curriculum generator"),
    key("p", "play", "Play the selected or current task yourself"),
    *(
        key(str(n), f"zoom('{name}')", f"Enlarge the {name} panel")
        for n, name in enumerate(ZOOMS, 1)
    ),
    key("pagedown", "turn_log(3)", "Scroll the log to older decisions"),
    key("pageup", "turn_log(-3)", "Scroll the log to newer decisions"),
]


class WatchScreen(Page):
    ABOUT = (
        "An agent is choosing its own training tasks. Each mark of the graph is a task, and edges "
        "join similar ones. The agent ◉ walks along them, trains where it stops, and takes what it "
        "has learned to the next. Scratch is the same learner on the target ★ alone."
    )

    class Rested(Message):
        """The run is waiting. Its thread posts this."""

    player: Player

    def __init__(self, scenario: Scenario, policy: str, seed: int, length: int) -> None:
        super().__init__()
        self.scenario, self.policy, self.seed = scenario, policy, seed
        self.pace = Pace(length)
        self.scratch: Player | None = None
        self.status, self.dashboard = Status(), Dashboard(scenario)
        self._ticked = self._drawn = time.monotonic()
        self._drawn_steps = 0
        self._measured_speed = 0.0
        self._told_error: str | None = None

    def compose(self) -> ComposeResult:
        yield self.status
        yield self.dashboard
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.set_interval(_FRAME_SECONDS, self.tick)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def on_unmount(self) -> None:
        for player in self.players():
            player.stop()
        for player in self.players():
            player.stop(_QUIT_SECONDS)

    def players(self) -> list[Player]:
        return [self.player, *filter(None, [self.scratch])]

    def watch_run(self, make_run: RunMaker, after: list[Player], limit: int = 0) -> None:
        """Show a new run, in place of the players `after`."""
        for player in after:
            player.stop()
        self.player, self._told_error = Player(make_run, self._rested), None
        self.player.allow(limit, self._overlay)
        self.player.start(after)

    @property
    def moving(self) -> bool:
        return not (self.pace.paused or self.player.over)

    def tick(self) -> None:
        now, player = time.monotonic(), self.player
        seconds, self._ticked = min(now - self._ticked, 1), now
        self._keep_scratch_level()
        if not self.moving:
            return
        steps = player.steps
        if now - self._drawn >= (
            _FLAT_OUT_FRAME_SECONDS if self.pace.flat_out else _SLOW_FRAME_SECONDS
        ):
            self._measured_speed = max(0, steps - self._drawn_steps) / (now - self._drawn)
            self.redraw()
            if not player.resting:
                player.look(self._overlay)
        elif not self.pace.flat_out:
            self._show_episode()
        if self.pace.flat_out:
            player.allow(NEVER, self._overlay)
        elif player.story.here and player.limit - steps <= self.pace.speed(steps):
            player.allow(max(steps, player.limit) + self.pace.due(steps, seconds), self._overlay)

    def redraw(self) -> None:
        if not self.is_current:
            return
        story, scratch = self.player.story, self.scratch.story if self.scratch else None
        self._drawn, self._drawn_steps = time.monotonic(), self.player.steps
        title = f"{self.scenario.name} · {self.policy} · seed {self.seed}"
        words = headline(self.scenario, story, scratch, self.status.palette)
        self.status.show(title, words, self._state())
        self.dashboard.show_progress(story, scratch, self.player.steps)
        self._show_episode()
        if self.player.error != self._told_error:
            self._told_error = self.player.error
            self.app.push_screen(Notice("The run stopped", self.player.error or ""))

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_watch_screen_rested(self) -> None:
        self.redraw()

    def on_task_picker_picked(self, picked: TaskPicker.Picked) -> None:
        self.dashboard.select(picked.task)
        self.redraw()

    def hold(self, step: int) -> None:
        """Pause, at `step` if that is still ahead."""
        self.pace.paused = True
        self.player.allow(step, self._overlay)
        self.redraw()

    def action_pause(self) -> None:
        if self.pace.paused:
            self.pace.paused = False
            self.redraw()
        else:
            self.hold(0)

    def action_step(self) -> None:
        self.hold(max(self.player.steps, self.player.limit * self.pace.paused) + 1)

    def action_shift(self, faster: bool) -> None:
        self.pace.shift(self.player.steps, faster)
        self._repace()

    def action_flat_out(self) -> None:
        self.pace.chosen = None if self.pace.flat_out and not self.pace.paused else math.inf
        self.pace.paused = False
        self._repace()

    def action_select(self, places: int) -> None:
        graph, selected = self.scenario.graph, self.dashboard.selected
        if selected:
            self.dashboard.select(graph.tasks[(graph.index[selected] + places) % len(graph.tasks)])
        else:
            self.dashboard.select(graph.task(self.player.story.here or graph.target))
        self.redraw()

    def action_heat_map(self) -> None:
        self.dashboard.toggle_class("-heat-map")
        self.redraw()

    def action_colour(self) -> None:
        self.dashboard.by_steps ^= True
        self.redraw()

    def action_overlay(self) -> None:
        board = self.dashboard.board
        board.overlay = (board.overlay + 1) % len(OVERLAYS)
        self.player.allow(self.player.limit, self._overlay)
        self.redraw()

    def action_zoom(self, panel: str) -> None:
        self.dashboard.zoom(panel)

    def action_turn_log(self, entries: int) -> None:
        self.dashboard.why.turn(entries)

    def action_generator(self) -> None:
        self.hold(0)
        self.app.push_screen(GeneratorScreen(self.scenario))

    def action_play(self) -> None:
        graph = self.scenario.graph
        task = self.dashboard.selected or graph.task(self.player.story.here or graph.target)
        self.hold(0)
        self.app.push_screen(PlayScreen(self.scenario, task, self.seed))

    def action_back(self) -> None:
        if self.dashboard.selected:
            self.dashboard.select(None)
            self.redraw()
        elif any(self.dashboard.has_class(f"-{name}") for name in ZOOMS):
            self.dashboard.zoom(None)
        else:
            super().action_back()

    @property
    def _overlay(self) -> bool:
        return bool(self.dashboard.board.overlay)

    def _repace(self) -> None:
        self.player.allow(NEVER * (self.pace.flat_out and self.moving), self._overlay)
        self.redraw()

    def _rested(self) -> None:
        if not self.moving:
            self.post_message(self.Rested())

    def _keep_scratch_level(self) -> None:
        """Scratch keeps step where it cannot disturb the run. Otherwise it waits for the end."""
        run, ended = self.player.run, self.player.story.ended
        if run is None or self.policy == "scratch" or not self.player.steps:
            return
        if self.scratch is None and (ended or self_contained(run)):
            scenario, seed = self.scenario, self.seed
            self.scratch = Player(
                lambda listeners, pacers: Run(scenario, "scratch", seed, None, listeners, pacers),
                self._rested,
            )
            self.scratch.start()
        limit = NEVER if ended else 0 if self.pace.flat_out else self.player.steps
        if self.scratch and self.scratch.limit != limit:
            self.scratch.allow(limit)

    def _show_episode(self) -> None:
        player = self.player
        missing = "This learner does not show its episodes" if player.steps > 100 else ""
        self.dashboard.show_episode(player.story, player.snapshot, missing)

    def _state(self) -> list[Span]:
        palette, pace, player = self.status.palette, self.pace, self.player
        if player.over:
            state = ("■ stopped", palette.bad) if player.error else ("■ finished", palette.good)
        elif pace.paused:
            state = "‖ paused", f"bold {palette.target}"
        elif pace.flat_out:
            state = f"▶▶ flat out, {short(round(self._measured_speed))}/s", palette.good
        else:
            speed = short(round(pace.speed(player.steps)))
            state = f"▶ {speed}/s{'' if pace.chosen else ' auto'}", palette.good
        budget = short(self.scenario.file.agenda.budget_steps)
        return [state, (f"  step {player.steps:,}", palette.text), (f" of {budget}", palette.muted)]
