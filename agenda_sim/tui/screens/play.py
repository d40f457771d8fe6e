"""Playing a task from the keyboard."""

from collections.abc import Iterator
from contextlib import contextmanager

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Footer

from ...errors import AgendaSimError
from ...learning.learner import Snapshot
from ...scenario.scenario import Scenario
from ...tasks.game import Game
from ...tasks.picture import Action
from ...tasks.rules import GOING, LOST, TRUNCATED, WON, WON_TRUNCATED
from ...tasks.streams import new_stream
from ...tasks.task import Task
from ..text.wording import counted, short
from ..widgets.board import Board
from ..widgets.inspector import Facts
from ..widgets.status import Status
from .page import CLOSING_KEYS, Page, key

_OUTCOMES = {WON: "You won", WON_TRUNCATED: "You won", LOST: "You lost", TRUNCATED: "Out of time"}
_SPARE_KEYS = "1234567890"


class PlayScreen(Page):
    """A task that the user plays, one step for each key."""

    ABOUT = "Play by the rules that the agent learns by. The game waits for each of your moves."
    BINDINGS = [
        key("r", "again", "Start a new episode", "Again"),
        key("right_square_bracket", "turn(1)", "Play the next task", "Next task"),
        key("left_square_bracket", "turn(-1)", "Play the previous task", "Previous"),
        *CLOSING_KEYS,
    ]

    def __init__(self, scenario: Scenario, task: Task, seed: int) -> None:
        super().__init__()
        self._scenario, self._played = scenario, task
        self._rng = new_stream(seed, "play")
        self._game: Game | None = None
        self._keys: dict[str, int] = {}

    def compose(self) -> ComposeResult:
        yield Status()
        with Horizontal():
            yield Board()
            yield Facts()
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one(Facts).entitle("Keys and task")
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show())
        self.action_again()

    def on_key(self, pressed: events.Key) -> None:
        if self._game and pressed.key in self._keys:
            pressed.stop()
            pressed.prevent_default()
            if self._outcome == GOING:
                with self._showing_faults():
                    self._take(self._game, self._keys[pressed.key])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or len(self._scenario.tasks) > 1

    def action_again(self) -> None:
        self._steps, self._earned, self._reward, self._outcome = 0, 0.0, 0.0, GOING
        self.query_one(Board).entitle(self._played.name)
        with self._showing_faults():
            self._game = self._scenario.domain.game(self._played)
            self._state = self._game.new_state()
            self._game.reset(self._state, self._rng)
            self._keys = _keys_of(list(self._game.actions))
            self._show()

    def action_turn(self, places: int) -> None:
        graph = self._scenario.graph
        at = graph.index.get(self._played, -(places > 0))  # an added task is before the first
        self._played = graph.tasks[(at + places) % len(graph.tasks)]
        self.action_again()

    @contextmanager
    def _showing_faults(self) -> Iterator[None]:
        try:
            yield
        except AgendaSimError as error:
            self._game = None
            self.query_one(Board).show(None, f"This task cannot be played: {error}")

    def _take(self, game: Game, action: int) -> None:
        self._reward, self._outcome, frames = game.step(self._state, action, self._rng)
        self._steps += frames
        self._earned += self._reward
        if self._outcome == GOING and self._steps >= game.step_cap:
            self._outcome = TRUNCATED
        self._show()

    def _show(self) -> None:
        if (game := self._game) is None:
            return
        status = self.query_one(Status)
        palette, score = status.palette, f"return {self._earned:,g}"
        if self._outcome == GOING:
            last = f"  ·  last reward {self._reward:+,g}" * bool(self._steps)
            words = [("Your move", f"bold {palette.agent}"), (f"  ·  {score}{last}", palette.text)]
        else:
            said = f"{_OUTCOMES[self._outcome]} after {counted(self._steps, 'step')}, with {score}."
            back = ", esc goes back" * (len(self.app.screen_stack) > 2)
            colour = palette.good if self._outcome in (WON, WON_TRUNCATED) else palette.bad
            words = [(said, f"bold {colour}"), (f"  r plays again{back}.", palette.muted)]
        clock = [(f"step {self._steps:,} of {short(game.step_cap)}", palette.muted)]
        status.show(f"{self._scenario.name} · you", words, clock)
        self.query_one(Board).show(Snapshot(game.picture(self._state)))
        facts = [
            (game.actions[action].name, self.app.get_key_display(key(name, "", "")))
            for name, action in self._keys.items()
        ]
        facts += [("", ""), *((name, str(f)) for name, f in self._played.descriptor.items())]
        self.query_one(Facts).show(facts)


def _keys_of(actions: list[Action]) -> dict[str, int]:
    """An action with no key of its own takes a digit, while they last."""
    spare = (digit for digit in _SPARE_KEYS if all(digit != action.key for action in actions))
    named = ((action.key or next(spare, None), i) for i, action in enumerate(actions))
    return {name: i for name, i in named if name}
