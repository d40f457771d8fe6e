"""A live run, and the keys that change it."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from ...engine.agenda import Policy
from ...engine.events import Listener
from ...engine.session import MANUAL_TASK, Callback
from ...engine.settings import AgendaSettings
from ...errors import AgendaSimError
from ...learning.learner import LearnerFactory
from ...runs.runner import Run
from ...scenario.scenario import Scenario
from ..playing.dry_run import dry_run
from ..playing.playback import Playback
from ..playing.player import Player
from .dialogs import Question
from .page import CLOSING_KEYS, key
from .watch import WATCH_KEYS, WatchScreen

_HINTS = {
    "epsilon": "The walker's chance of exploring, from 0 to 1. Empty means the policy's own.",
    "switch_cost": "The cost of moving one unit of distance, as a share of the reward range.",
}


class LiveScreen(WatchScreen):
    BINDINGS = [
        *WATCH_KEYS,
        key("w,enter", "wheel", "Take the wheel: train on the selected task", "Wheel"),
        key("b", "hand_back", "Hand the wheel back to the policy"),
        key("e", "ask('epsilon')", "Change the walker's ε"),
        key("x", "ask('switch_cost')", "Change the switch cost"),
        key("r", "restart", "Restart with another seed"),
        key("s", "save", "Save a recording of the run so far", "Save"),
        *CLOSING_KEYS,
    ]

    def __init__(
        self,
        scenario: Scenario,
        policy: Policy | str | None = None,
        seed: int | None = None,
        learner: LearnerFactory | None = None,
    ) -> None:
        seed = scenario.file.seed if seed is None else seed
        super().__init__(scenario, policy or scenario.file.agenda.policy, seed, learner)
        self._given = policy
        self._dry_run: Player | None = None

    def on_mount(self) -> None:
        self._start([])

    def playbacks(self) -> list[Playback]:
        return [*super().playbacks(), *filter(None, [self._dry_run])]

    def tick(self) -> None:
        if self._dry_run is None:
            paced = self.moving and not self.pace.chosen
            if paced and self.scenario.threshold and self.player.self_contained:
                self._dry_run = dry_run(self.source, self.policy, self.seed)
        elif self._dry_run.run_view.ended:
            self.pace.length = self._dry_run.steps
        elif self.pace.flat_out:
            self._dry_run.stop()
        super().tick()

    def action_wheel(self) -> None:
        if task := self.dashboard.selected:
            self._intervene(MANUAL_TASK, task.name)
            self.select(None)
        else:
            self.select(self.here)
            self.notify("Choose a task with ↑ ↓ or the mouse, then press w again.")

    def action_hand_back(self) -> None:
        if self.player.run_view.manual_task:
            self._intervene(MANUAL_TASK, None)

    def action_ask(self, setting: str) -> None:
        async def accept(answer: str) -> None:
            checked = AgendaSettings.parse({setting: answer or None})
            self._intervene(setting, getattr(checked, setting))

        run = self.player.run
        value = getattr(run.session.settings if run else self.scenario.file.agenda, setting)
        shown = "" if value is None else f"{value:g}"
        self.app.push_screen(Question(f"Change {setting}", _HINTS[setting], shown, accept))

    def action_restart(self) -> None:
        async def accept(answer: str) -> None:
            if not (answer.isdecimal() and len(answer) < 19):
                raise AgendaSimError(f"should be a whole number from 0 up, found {answer!r}")
            self.seed = int(answer)
            self._start(self.playbacks())

        hint = "The seed of the new run. This one is lost unless you have saved it."
        self.app.push_screen(Question("Restart", hint, str(self.seed + 1), accept))

    def action_save(self) -> None:
        async def accept(answer: str) -> None:
            if not answer:
                raise AgendaSimError("give the name of a new folder")
            if isinstance(recorder := self.player.recorder, str):
                raise AgendaSimError(recorder)
            folder = Path(os.path.expanduser(answer))
            await asyncio.wrap_future(self.player.order(lambda: recorder.save(folder)))
            self.notify(f"Saved in {folder}", markup=False)

        hint = "A new folder. Watch it with `agenda-sim tui`, or carry on with `agenda-sim resume`."
        name = f"{self.scenario.name}-seed-{self.seed}"
        self.app.push_screen(Question("Save a recording", hint, name, accept))

    def _start(self, after: list[Playback]) -> None:
        scenario, policy, seed, learner = self.source, self._given, self.seed, self.learner

        def make_run(listeners: Sequence[Listener], callbacks: Sequence[Callback]) -> Run:
            return Run(scenario, policy, seed, learner, listeners, callbacks)

        self.scratch = self._dry_run = None
        self.pace.length = self.scenario.file.agenda.budget_steps
        self.playback = self.player = Player(
            self.scenario.graph, make_run, self.rested, record=True
        )
        self.allow(0)
        self.player.start(after)

    def _intervene(self, setting: str, value: float | str | None) -> None:
        player = self.player

        def order() -> None:
            if player.run and not player.over:
                player.run.session.intervene(setting, value)

        if player.over:
            self.notify("The run is over. Press r to start another.", severity="warning")
        player.order(order)
