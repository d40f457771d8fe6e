"""One side of a race: how far it has come, and its game."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from ...scenario.toml_text import printable
from ..playing.racer import Racer
from ..text.headline import task_title, walk_settings
from ..text.wording import GAP, counted
from .board import Board
from .canvas import Canvas, Drawing, Span

_WORDS_WIDTH = 30


class Track(Drawing):
    """A bar that fills on the way to the finish, with some words beside it."""

    share: float | None = None
    """None while the finish is not known."""
    words: Span = "", ""
    colour = ""

    def draw(self, canvas: Canvas) -> None:
        palette = self.palette
        if self.share is None:
            canvas.centre(0, *self.words)
            return
        room = min(_WORDS_WIDTH, canvas.width // 2 - 3)
        words, style = self.words
        words = words if len(words) <= room else words.rpartition(GAP)[2]
        length = canvas.width - max(room, len(words)) - 4
        done = int(self.share * (length - 1))
        bar = [("━" * done + "●", self.colour), ("─" * (length - 1 - done), palette.faint)]
        canvas.spans(1, 0, [*bar, ("★", palette.target)])
        canvas.write(canvas.width - len(words) - 1, 0, words, style)


class Lane(Vertical):
    """The panel of one racer, in that side's colour."""

    def __init__(self, side: int) -> None:
        super().__init__(classes=f"-side-{side}")
        self._side, self._track, self._board = side, Track(), Board()
        self._titles = "", ""

    def compose(self) -> ComposeResult:
        yield self._track
        yield self._board

    def show_progress(self, racer: Racer) -> None:
        """Draw the bar, and what the racer has achieved."""
        track, playback, scenario = self._track, racer.playback, racer.setup.scenario
        palette, run_view = track.palette, playback.run_view
        last = racer.finish if scenario.threshold else scenario.file.agenda.budget_steps
        track.share = None if last is None else min(1, playback.steps / last) if last else 1
        track.colour = palette.racers[self._side]
        if (ended := run_view.ended) and ended.reached is not None:
            mark, colour = ("✓", palette.good) if ended.reached else ("✗ missed in", palette.bad)
            track.words = f"{mark} {counted(ended.step, 'step')}", f"bold {colour}"
        else:
            learned = len(run_view.learned)
            words = f"{counted(learned, 'task')} learned{GAP}" * bool(learned)
            track.words = words + counted(playback.wins, "win"), palette.text
        track.redraw()

    def show_episode(self, racer: Racer, overlay: int) -> None:
        """Draw the racer's game."""
        sight, name = racer.playback.sight, racer.name
        doing = f"{'trains on' if sight.training else 'plays'} {task_title(sight.task)}"
        below = walk_settings(racer.setup.scenario, racer.playback.run_view)
        below = below * (racer.setup.name != "scratch") if sight.training else sight.progress
        titles = printable(name + f" {doing}" * bool(sight.task)), below
        if titles != self._titles:
            self._titles = titles
            self.border_title, self.border_subtitle = map(Content, titles)
        self._board.overlay = overlay
        self._board.show(sight.snapshot, "" if sight.snapshot else sight.note, sight.path)
