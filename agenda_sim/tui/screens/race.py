"""A race: two runs on one seed and one step clock, side by side over one chart."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Footer

from ..playing.dry_run import DryRun
from ..playing.many_seeds import ManySeeds
from ..playing.measure import Measure
from ..playing.playback import Playback
from ..playing.racer import line_up
from ..playing.run_playback import RunPlayback
from ..playing.run_view import RunView
from ..playing.setup import Setup
from ..playing.turns import Turn
from ..text.race_words import commentary, footnote
from ..text.wording import GAP
from ..widgets.board import OVERLAYS
from ..widgets.chart import Chart, Plot, Series
from ..widgets.curves import until
from ..widgets.lane import Lane
from ..widgets.task_panel import TaskPanel
from .dialogs import Notice
from .paced import PACE_KEYS, PacedScreen
from .page import CLOSING_KEYS, key
from .settings import SettingsForm, seed_question

_SECONDS_TO_FIRST_FINISH = 20.0


class RaceScreen(PacedScreen):
    """Two setups, each playing the run that it would play headless."""

    ABOUT = (
        "Two agents learn the same target ★, each with its own policy or settings. They have the "
        "same seed, and take their steps together. The bar above each game shows how near that "
        "agent is to the end of its run."
    )
    BINDINGS = [
        *PACE_KEYS,
        key("n", "many_seeds", "Repeat the race on many seeds, or stop doing so", "Seeds"),
        key("a", "adjust", "Change the policy or any setting of either side", "Settings"),
        key("r", "restart", "Read the file again, and restart with a seed", "Restart", wide=True),
        key("tab", "other_side", "Show the other side's tasks"),
        key("enter", "inspect", "Open that side's run alone, with every panel"),
        *CLOSING_KEYS,
    ]

    def __init__(self, setups: Sequence[Setup], last_race: Sequence[RunView] = ()) -> None:
        """The runs of `last_race` stay on the chart as faint curves."""
        super().__init__(setups[0].scenario, setups[0].seed)
        self._turn = Turn.first(any(setup.runs_users_code for setup in setups))
        self.racers = line_up(setups, self.rested, self._turn)
        self.seeds: ManySeeds | None = None
        if all(setup.scenario.file.learner.values == "table" for setup in setups):
            self.overlay = OVERLAYS.index("values")  # a table's spread only where it has been
        self._last_race, self._measure = last_race, Measure.deciding(self.scenario)
        self._lanes, self._chart = [Lane(0), Lane(1)], Chart("race")
        self._panels = [
            TaskPanel(setup.scenario.graph, by_wins=self._measure.kind != "training")
            for setup in setups
        ]
        self._side = int(setups[0].name == "scratch")
        """Whose tasks are shown."""
        self._blamed = False

    @property
    def clocked(self) -> Sequence[Playback]:
        return self.shown

    @property
    def shown(self) -> Sequence[RunPlayback]:
        return [racer.playback for racer in self.racers]

    @property
    def hidden(self) -> Sequence[Playback | None]:
        return [self.seeds, *(racer.dry_run for racer in self.racers)]

    def compose(self) -> ComposeResult:
        yield self.status
        yield Horizontal(*self._lanes, id="lanes")
        yield Horizontal(*self._panels, self._chart, id="standings")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.allow(0)
        for racer in self.racers:
            racer.playback.start()

    def tick(self) -> None:
        for racer in self.racers:
            if racer.dry_run is None:
                paced = not (self.over or self.pace.flat_out)
                if paced and racer.playback.steps and DryRun.suits(racer.setup):
                    racer.dry_run = DryRun(racer.setup)
                    racer.dry_run.start()
            elif self.pace.flat_out:
                racer.dry_run.stop()
        if lengths := [n for racer in self.racers if (n := racer.dry_run and racer.dry_run.length)]:
            self.pace.length, self.pace.seconds = min(lengths), _SECONDS_TO_FIRST_FINISH
        super().tick()

    def draw_panels(self) -> None:
        palette, scenario, now = self.status.palette, self.scenario, self.steps
        self.status.show(
            GAP.join([scenario.name, f"seed {self.seed}"]),
            commentary(self.racers, self._measure, palette),
            self.clock(None if scenario.threshold else scenario.file.agenda.budget_steps),
            footnote(self.racers, self.seeds, self._measure, palette),
        )
        for side, racer in enumerate(self.racers):
            self._lanes[side].show_progress(racer)
            self._panels[side].display = side == self._side
        playback = self.shown[self._side]
        self._panels[self._side].show(playback.run_view, playback.steps)
        self._draw_chart(now)
        failed = next((racer for racer in self.racers if racer.playback.error), None)
        if failed and not self._blamed:
            self._blamed = True
            self.app.push_screen(Notice("A run stopped", f"{failed.name}: {failed.playback.error}"))

    def draw_episodes(self) -> None:
        for lane, racer in zip(self._lanes, self.racers, strict=True):
            lane.show_episode(racer, self.overlay)

    def action_many_seeds(self) -> None:
        if self.seeds and not self.seeds.over:
            self.seeds.stop()
            self.seeds = None
        elif self.seeds is None:
            self.seeds = ManySeeds([racer.setup for racer in self.racers], self.rested, self._turn)
            self.seeds.start()
        self.redraw()

    def action_adjust(self) -> None:
        setups = {racer.name: racer.setup for racer in self.racers}
        self.app.push_screen(SettingsForm(setups), self._start)

    def action_restart(self) -> None:
        self.app.push_screen(seed_question([racer.setup for racer in self.racers]), self._start)

    def action_other_side(self) -> None:
        self._side = 1 - self._side
        self.redraw()

    def action_inspect(self) -> None:
        from .live import LiveScreen  # which can start a race

        if not self.over:
            self.hold()
        self.app.push_screen(LiveScreen(self.racers[self._side].setup))

    def _start(self, setups: Sequence[Setup] | None) -> None:
        if setups:
            self.replace_with(RaceScreen(setups, [run.run_view for run in self.shown]))

    def _draw_chart(self, now: int) -> None:
        palette, chosen = self.status.palette, self.demonstrated
        measure = Measure.on(self.scenario, chosen) if chosen else self._measure
        series = [
            Series("last race" * (side == 0), palette.faint, measure.curve(run_view), end="")
            for side, run_view in enumerate(self._last_race)
        ]
        for side, racer in reversed(list(enumerate(self.racers))):
            points = until(measure.curve(racer.playback.run_view), now)
            series.append(Series(racer.name, palette.racers[side], points, "●◆"[side]))
        self._chart.entitle(measure.heading)
        self._chart.show(Plot(series, now, measure.goal, shares=measure.by_wins))
