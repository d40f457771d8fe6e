"""The log of decisions: what was chosen, why, at what cost, and what ended it."""

from collections.abc import Sequence

from ...engine import events
from ...engine.session import MANUAL_TASK
from ..playing.run_view import LEARNED_STOPS, Decision
from ..text.wording import counted, short
from .canvas import Canvas, Drawing, Span, width_of

_INDENT = 7
_MARKS = {True: "✓ ", False: "✗ ", None: ""}
_ENDINGS = {
    "threshold": "The threshold is reached",
    "budget": "The budget is spent",
    "policy": "The policy has finished",
}
_STOPS = {
    "steps": "bout over",
    "episodes": "episodes done",
    "share": "earned its share",
    "cap": "hit the step cap",
    "threshold": "reached the threshold",
    "budget": "ran out of budget",
    "won": "found a win",
    "explored": "tried every action",
    "user": "manual control moved on",
}


class WhyLog(Drawing):
    """The log, with the latest decision on top. While it is scrolled back, it stands still."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._latest: Sequence[Decision] = ()
        self._shown: Sequence[Decision] = ()
        self._back = 0

    def show(self, decisions: Sequence[Decision]) -> None:
        """Take the decisions so far, oldest first."""
        self._latest = decisions
        self.turn(0)

    def turn(self, entries: int) -> None:
        """Scroll towards older decisions."""
        self._back = max(0, min(self._back + entries, len(self._shown) - 1))
        self._shown = self._shown if self._back else self._latest
        self.entitle("Why" + f" · {self._back} back" * bool(self._back))
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.turn(1)

    def on_mouse_scroll_up(self) -> None:
        self.turn(-1)

    def draw(self, canvas: Canvas) -> None:
        y = 0
        for decision in reversed(self._shown[: len(self._shown) - self._back]):
            if y >= canvas.height:
                break
            canvas.write(0, y, short(decision.step).rjust(_INDENT - 2), self.palette.muted)
            x = _INDENT
            for phrase in self._phrases(decision):
                if x > _INDENT and x + width_of([phrase]) > canvas.width:
                    x, y = _INDENT, y + 1
                for word in phrase[0].split(" "):
                    if x > _INDENT and x + width_of([(word, "")]) > canvas.width:
                        x, y = _INDENT, y + 1
                    x = canvas.spans(x, y, [(word, phrase[1])]) + 1
                x += 1
            y += 1

    def _phrases(self, decision: Decision) -> list[Span]:
        palette, moved, why = self.palette, decision.moved, decision.explained
        phrases: list[Span] = []
        if chosen := decision.began or moved:
            mix = (decision.began and decision.began.mix) or {}
            where = f"a mix of {len(mix):,} tasks" if len(mix) > 1 else chosen.task
            where += ", from saved states" * bool(decision.began and decision.began.explores)
            phrases.append((f"{'→' if moved else '↻'} {where}", f"bold {palette.agent}"))
        if why:
            exploring = why.reason.startswith("explore")
            phrases.append((why.reason, palette.target if exploring else palette.text))
            if options := [
                f"{name}\N{NO-BREAK SPACE}{short(value)}" for name, value in why.values.items()
            ]:
                phrases.append((f"values: {', '.join(options)}", palette.muted))
        if moved and moved.cost:
            via = f" via {counted(len(moved.route) - 1, 'task')}" * (len(moved.route) > 1)
            phrases.append((f"switch cost {short(moved.cost)}{via}", palette.muted))
        if decision.outcome:
            colour = {True: palette.good, False: palette.bad, None: palette.text}[
                _success(decision.outcome)
            ]
            by_user = isinstance(decision.outcome, events.Intervened)
            phrases.append((_outcome(decision.outcome), palette.trail if by_user else colour))
        elif decision.began:
            rules = [_rule(*rule) for rule in reversed(decision.began.rules.items())]
            phrases.append((f"until {' or '.join(rules) or 'the end'}", palette.muted))
        return phrases


def _success(event: events.Event) -> bool | None:
    """Whether it tells of a goal that was met or missed. None if there was no goal."""
    if isinstance(event, events.Bout):
        met = event.stop in (*LEARNED_STOPS, "threshold", "won")
        return met if met or event.stop == "cap" else None
    return event.reached if isinstance(event, events.Ended) else None


def _rule(name: str, amount: float) -> str:
    if name == "share":
        return f"an episode earns {amount:.0%} of the most"
    if name in ("steps", "episodes"):
        return counted(int(amount), name[:-1])
    return f"{name} {amount:g} in a row"


def _outcome(event: events.Bout | events.Evaluated | events.Intervened | events.Ended) -> str:
    match event:
        case events.Bout():
            if event.stop in LEARNED_STOPS and event.returns:  # the figure that the graph shows
                earned = f", last return {short(event.returns[-1])}"
            else:
                mean = event.mean_return
                earned = "" if mean is None else f", mean return {short(mean)}"
            stop = _MARKS[_success(event)] + _STOPS.get(event.stop, event.stop)
            return f"{stop}: {counted(event.steps, 'step')}{earned}"
        case events.Evaluated():
            return f"evaluated {event.task}: return {short(event.mean_return)}"
        case events.Ended():
            return _ENDINGS.get(event.why, event.why)
        case events.Intervened(setting=setting, value=value) if setting == MANUAL_TASK:
            return f"Manual control: {value}" if value else "Control went back to the policy"
        case _:
            value = "the policy's own" if event.value is None else event.value
            return f"Changed {event.setting} to {value}"
