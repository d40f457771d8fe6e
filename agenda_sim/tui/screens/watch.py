"""The dashboard of one run, live or recorded, with scratch beside it."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import Footer

from ...learning.tally import NEVER
from ...tasks.task import Task
from ..playing.playback import Playback
from ..playing.run_playback import RunPlayback
from ..playing.setup import Setup
from ..playing.sight import Sight
from ..text.headline import headline, learner_settings, walk_settings
from ..text.wording import GAP
from ..widgets.dashboard import ZOOMS, Dashboard
from ..widgets.diagram import TaskPicker
from .dialogs import Notice
from .generator import GeneratorScreen
from .paced import PACE_KEYS, PacedScreen
from .page import key
from .play import PlayScreen

WATCH_KEYS = [
    *PACE_KEYS,
    key("down", "select(1)", "Select the next task, and inspect it", "Task"),
    key("up", "select(-1)", "Select the previous task"),
    *(
        key(str(n), f"zoom('{name}')", f"Enlarge the {name} panel")
        for n, name in enumerate(ZOOMS, 1)
    ),
    key("pagedown", "turn_log(3)", "Scroll the log to older decisions"),
    key("pageup", "turn_log(-3)", "Scroll the log to newer decisions"),
    key("g", "generator", "Step through the curriculum generator"),
    key("p", "play", "Play the selected or current task yourself"),
]


class WatchScreen(PacedScreen):
    """The panels of one run. A subclass starts its playbacks."""

    ABOUT = (
        "An agent is choosing its own training tasks. Each mark of the graph is a task, and edges "
        "join similar ones. The agent ◉ walks along them, trains where it stops, and takes what it "
        "has learned to the next. Scratch is the same learner on the target ★ alone."
    )
    LIVE = False

    playback: Playback
    """What the panels tell of."""
    simulation: RunPlayback
    """What plays the episodes. In a live run it is the same."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.scenario, setup.seed)
        self.setup = setup
        self.dashboard = Dashboard(self.scenario)
        self.scratch: RunPlayback | None = None
        self._blamed: Playback | None = None

    @property
    def clocked(self) -> Sequence[Playback]:
        return [self.playback]

    @property
    def shown(self) -> Sequence[RunPlayback]:
        return [self.simulation]

    @property
    def hidden(self) -> Sequence[Playback | None]:
        return [self.scratch]

    @property
    def length(self) -> int | None:
        """The run's last step, if that is certain."""
        raise NotImplementedError

    @property
    def here(self) -> Task:
        """Where the walk stands."""
        run_view = self.playback.run_view
        return run_view.task(run_view.here or "") or self.scenario.target

    @property
    def sight(self) -> Sight:
        """The episode to show."""
        return self.simulation.sight

    def compose(self) -> ComposeResult:
        yield self.status
        yield self.dashboard
        yield Footer(show_command_palette=False)

    def tick(self) -> None:
        self._keep_scratch_level()
        super().tick()

    def draw_panels(self) -> None:
        playback, scenario, palette = self.playback, self.scenario, self.status.palette
        settings = learner_settings(scenario), walk_settings(scenario, playback.run_view)
        self.status.show(
            GAP.join([scenario.name, self.setup.name, f"seed {self.seed}"]),
            headline(scenario, playback, self.scratch, palette, self.LIVE),
            self.clock(self.length),
            [(GAP.join(settings), palette.muted)],
        )
        scratch = self.scratch.run_view if self.scratch else None
        self.dashboard.show_progress(playback.run_view, scratch, playback.steps)
        if playback.error and playback is not self._blamed:
            self._blamed = playback
            self.app.push_screen(Notice("The run stopped", playback.error))

    def draw_episodes(self) -> None:
        self.dashboard.show_episode(self.sight, self.overlay)

    def on_task_picker_picked(self, picked: TaskPicker.Picked) -> None:
        self.select(picked.task)

    def select(self, task: Task | None) -> None:
        """Inspect `task`, or with None, show the episode again."""
        self.dashboard.select(task)
        self.redraw()

    def action_select(self, places: int) -> None:
        tasks = [*self.scenario.tasks, *self.playback.run_view.added.copy().values()]
        if (selected := self.dashboard.selected) in tasks:
            self.select(tasks[(tasks.index(selected) + places) % len(tasks)])
        else:
            self.select(self.here)

    def action_demonstrate(self) -> None:
        self.dashboard.select(None)
        super().action_demonstrate()

    def action_zoom(self, panel: str) -> None:
        self.dashboard.zoom(None if panel == self.dashboard.zoomed else panel)
        self.call_after_refresh(self.redraw)

    def action_turn_log(self, entries: int) -> None:
        self.dashboard.why.turn(entries)

    def action_generator(self) -> None:
        self.hold()
        self.app.push_screen(GeneratorScreen(self.scenario))

    def action_play(self) -> None:
        self.hold()
        task = self.dashboard.selected or self.here
        self.app.push_screen(PlayScreen(self.scenario, task, self.seed))

    def action_back(self) -> None:
        if self.dashboard.selected:
            self.select(None)
        elif self.dashboard.zoomed:
            self.dashboard.zoom(None)
        else:
            super().action_back()

    def _keep_scratch_level(self) -> None:
        """Scratch keeps step where it cannot disturb the run. Otherwise it waits for the end."""
        simulation = self.simulation
        if self.scratch is None:
            if self.setup.name == "scratch" or not simulation.steps:
                return
            # In a recording, a seek back would start another replay beside it.
            if not (self.setup.self_contained or (self.LIVE and simulation.run_view.ended)):
                return
            run = self.setup.from_scratch().run
            self.scratch = RunPlayback(self.scenario.graph, run, self.rested)
            self.scratch.start()
        limit = NEVER if simulation.over else 0 if self.pace.flat_out else self.steps
        if self.scratch.limit != limit:
            self.scratch.allow(limit)
