"""A live run, and the keys that change it."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from ...engine.session import MANUAL_TASK
from ...engine.settings import AgendaSettings
from ...errors import AgendaSimError
from ..playing.dry_run import DryRun
from ..playing.playback import Playback
from ..playing.run_playback import RunPlayback
from ..playing.run_view import RunView
from ..playing.setup import Setup
from ..playing.turns import Turn
from .dialogs import Question
from .page import CLOSING_KEYS, key
from .race import RaceScreen
from .settings import SettingsForm, seed_question
from .watch import WATCH_KEYS, WatchScreen

_HINTS = {
    "epsilon": "The walker's chance of exploring, from 0 to 1. Empty means the policy's own.",
    "switch_cost": "The cost of moving one unit of distance, as a share of the reward range.",
}


class LiveScreen(WatchScreen):
    """A run as it is simulated, which the user can steer, save and start again."""

    LIVE = True
    BINDINGS = [
        *WATCH_KEYS,
        key("w,enter", "take_control", "Take manual control: train on the selected task"),
        key("b", "hand_back", "Hand control back to the policy"),
        key("e", "ask('epsilon')", "Change the walker's ε from this step on"),
        key("x", "ask('switch_cost')", "Change the switch cost from this step on"),
        key("a", "adjust", "Change any setting, and run again or race", "Settings"),
        key("r", "restart", "Read the file again, and restart with a seed"),
        key("s", "save", "Save a recording of the run so far", "Save", wide=True),
        *CLOSING_KEYS,
    ]

    def __init__(self, setup: Setup, last_run: RunView | None = None) -> None:
        """`last_run` stays on the charts as a faint curve."""
        super().__init__(setup)
        self.dashboard.curves.last_run = last_run
        turn = Turn.first(setup.runs_users_code)
        self.simulation = RunPlayback(self.scenario.graph, setup.run, self.rested, True, turn)
        self.playback = self.simulation
        self._dry_run: DryRun | None = None

    @property
    def hidden(self) -> Sequence[Playback | None]:
        return [*super().hidden, self._dry_run]

    @property
    def length(self) -> int | None:
        return None if self.scenario.threshold else self.scenario.file.agenda.budget_steps

    def on_mount(self) -> None:
        self.allow(0)
        self.simulation.start()

    def tick(self) -> None:
        if self._dry_run is None:
            paced = self.moving and not self.pace.chosen
            if paced and self.simulation.steps and DryRun.suits(self.setup):
                self._dry_run = DryRun(self.setup)
                self._dry_run.start()
        elif self._dry_run.length:
            self.pace.length = self._dry_run.length
        elif self.pace.flat_out:
            self._dry_run.stop()
        super().tick()

    def action_take_control(self) -> None:
        if self._refuse_if_over():
            return
        if task := self.dashboard.selected:
            self._intervene(MANUAL_TASK, task.name)
            self.select(None)
        else:
            self.select(self.here)
            self.notify("Choose a task with ↑ ↓ or the mouse, then press w again.")

    def action_hand_back(self) -> None:
        if self.playback.run_view.manual_task:
            self._intervene(MANUAL_TASK, None)

    def action_ask(self, setting: str) -> None:
        async def accept(answer: str) -> None:
            checked = AgendaSettings.parse({setting: answer or None})
            self._intervene(setting, getattr(checked, setting))

        if not self._refuse_if_over():
            given = getattr(self.scenario.file.agenda, setting)
            value = self.playback.run_view.settings.get(setting, given)
            shown = "" if value is None else f"{value:g}"
            title = f"Change agenda.{setting}"
            self.app.push_screen(Question(title, _HINTS[setting], shown, accept))

    def action_adjust(self) -> None:
        self.app.push_screen(SettingsForm({self.setup.name: self.setup}), self._start)

    def action_restart(self) -> None:
        self.app.push_screen(seed_question([self.setup]), self._start)

    def action_save(self) -> None:
        async def accept(answer: str) -> None:
            if not answer:
                raise AgendaSimError("give the name of a new folder")
            if isinstance(recorder := self.simulation.recorder, str):
                raise AgendaSimError(recorder)
            folder = Path(os.path.expanduser(answer))
            await asyncio.wrap_future(self.simulation.order(lambda: recorder.save(folder)))
            self.notify(f"Saved in {folder}", markup=False)

        hint = "A new folder. Watch it with `agenda-sim tui`, or carry on with `agenda-sim resume`."
        name = f"{self.scenario.name}-seed-{self.seed}"
        self.app.push_screen(Question("Save a recording", hint, name, accept))

    def _start(self, setups: Sequence[Setup] | None) -> None:
        if setups and len(setups) > 1:
            self.replace_with(RaceScreen(setups))
        elif setups:
            self.replace_with(LiveScreen(setups[0], self.playback.run_view))

    def _refuse_if_over(self) -> bool:
        if self.over:
            self.notify("The run is over. Press a to run again with other settings.")
        return self.over

    def _intervene(self, setting: str, value: float | str | None) -> None:
        simulation = self.simulation

        def order() -> None:
            if simulation.run and not simulation.over:
                simulation.run.session.intervene(setting, value)

        if not self._refuse_if_over():
            simulation.order(order)
