"""A live run, and the keys that change it."""

from collections.abc import Sequence

from ...engine.events import Listener
from ...engine.session import WHEEL, Pacer, Session
from ...engine.settings import AgendaSettings
from ...errors import AgendaSimError
from ...experiments.runner import Run
from ...experiments.scenario import Scenario
from ..player import Player
from ..rehearsal import rehearse, self_contained
from .dialogs import Question
from .page import CLOSING_KEYS, key
from .watch import PACE_KEYS, VIEW_KEYS, WatchScreen

_HINTS = {
    "epsilon": "The walker's chance of exploring, from 0 to 1. Empty means the policy's own.",
    "switch_cost": "The cost of moving one unit of distance, as a share of the reward range.",
}


class LiveScreen(WatchScreen):
    BINDINGS = [
        *PACE_KEYS,
        *VIEW_KEYS,
        key("w,enter", "wheel", "Take the wheel: train on the selected task", "Wheel"),
        key("b", "hand_back", "Hand the wheel back to the policy", "Hand back"),
        key("e", "ask('epsilon')", "Change the walker's ε"),
        key("x", "ask('switch_cost')", "Change the switch cost"),
        key("r", "restart", "Restart with another seed"),
        *CLOSING_KEYS,
    ]

    def __init__(self, scenario: Scenario, policy: str | None = None, seed: int | None = None):
        file = scenario.file
        seed = file.seed if seed is None else seed
        super().__init__(scenario, policy or file.agenda.policy, seed, file.agenda.budget_steps)
        self._given_policy = policy
        self._rehearsal: Player | None = None

    def on_mount(self) -> None:
        self._start([])

    def players(self) -> list[Player]:
        return [*super().players(), *filter(None, [self._rehearsal])]

    def tick(self) -> None:
        run = self.player.run
        if self._rehearsal is None:
            if run and self.scenario.threshold and self.moving and self_contained(run):
                self._rehearsal = rehearse(self.scenario, self.policy, self.seed)
        elif self._rehearsal.story.ended:
            self.pace.length = self._rehearsal.steps
        elif self.pace.flat_out:
            self._rehearsal.stop()
        super().tick()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "hand_back" or (self.is_mounted and self.player.story.wheel is not None)

    def action_wheel(self) -> None:
        if task := self.dashboard.selected:
            self.dashboard.select(None)
            self._intervene(WHEEL, task.name)
        else:
            self.action_select(0)
            self.notify("Choose a task with ↑ ↓ or the mouse, then press w again.")

    def action_hand_back(self) -> None:
        self._intervene(WHEEL, None)

    def action_ask(self, setting: str) -> None:
        def accept(answer: str) -> None:
            self._intervene(
                setting, getattr(AgendaSettings.parse({setting: answer or None}), setting)
            )

        run = self.player.run
        value = getattr(run.session.settings if run else self.scenario.file.agenda, setting)
        shown = "" if value is None else f"{value:g}"
        self.app.push_screen(Question(f"Change {setting}", _HINTS[setting], shown, accept))

    def action_restart(self) -> None:
        def accept(answer: str) -> None:
            if not (answer.isdecimal() and len(answer) < 19):
                raise AgendaSimError(f"should be a whole number from 0 up, found {answer!r}")
            self.seed = int(answer)
            self._start(self.players())

        hint = "The seed of the new run. This one is lost unless you have saved it."
        self.app.push_screen(Question("Restart", hint, str(self.seed + 1), accept))

    def _start(self, after: list[Player]) -> None:
        scenario, policy, seed = self.scenario, self._given_policy, self.seed

        def make_run(listeners: Sequence[Listener], pacers: Sequence[Pacer]) -> Run:
            return Run(scenario, policy, seed, listeners=listeners, pacers=pacers)

        self.scratch = self._rehearsal = None
        self.pace.length = scenario.file.agenda.budget_steps
        self.watch_run(make_run, after)
        self.refresh_bindings()

    def _intervene(self, setting: str, value: float | str | None) -> None:
        if self.player.over:
            self.notify("The run is over. Press r to start another.", severity="warning")
            return

        def order(session: Session) -> None:
            if not session.ending:
                session.intervene(setting, value)
                self.call_later(self.refresh_bindings)

        self.player.order(order)
