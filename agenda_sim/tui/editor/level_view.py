"""The level on the screen, with its rulers and its cursor. The mouse draws on it."""

from textual import events
from textual.message import Message

from ..widgets.canvas import Canvas, Drawing, polyline
from ..widgets.sprites import enlarged
from .level import Cell, Level

_MAX_SCALE = 3
_RULER = 4
"""The columns that the row numbers take."""
_LEFT_BUTTON = 1
_LIGHTER = str.maketrans("█▓▒", "░░░")
"""Under the cursor, a solid tile would hide the cursor's colour."""


class LevelView(Drawing):
    """A level, enlarged if there is room and scrolled to the cursor if there is not."""

    class Dragged(Message):
        """The mouse was pressed on a cell, or has passed over some while pressed."""

        def __init__(self, cells: list[Cell], erasing: bool, same_stroke: bool) -> None:
            super().__init__()
            self.cells, self.erasing, self.same_stroke = cells, erasing, same_stroke

    def __init__(self, level: Level) -> None:
        super().__init__()
        self._level = level
        self._scale, self._origin = 1, (0, 0)
        self._shown = range(0), range(0)
        """The rows and the columns in view."""
        self._dragged_to: Cell | None = None
        self._erasing = False

    def draw(self, canvas: Canvas) -> None:
        level, (height, width) = self._level, self._level.grid.shape
        room_down, room_across = canvas.height - 1, (canvas.width - _RULER - 1) // 2
        self._scale = scale = max(1, min(_MAX_SCALE, room_down // height, room_across // width))
        self._shown = rows, columns = (
            _in_view(self._shown[0], level.cursor[0], room_down // scale, height),
            _in_view(self._shown[1], level.cursor[1], room_across // scale, width),
        )
        left = max(_RULER, (canvas.width - 2 * scale * len(columns)) // 2)
        self._origin = left, 1 + (room_down - scale * len(rows)) // 2
        ground = level.kit.tiles[level.kit.brushes[0]].background
        for row in rows:
            for column in columns:
                tile = level.kit.tiles[level.grid[row, column]]
                x, y = self.corner_of((row, column))
                for line, spans in enumerate(enlarged(tile, scale, ground)):
                    canvas.spans(x, y + line, spans)
        self._draw_rulers(canvas)
        self._draw_cursor(canvas)
        scrolls = " · it scrolls" * (len(rows) * len(columns) < level.grid.size)
        self.entitle(f"{level.kit.title} · {width}×{height}{scrolls}")

    def corner_of(self, cell: Cell) -> tuple[int, int]:
        """Where the top left of a cell is drawn."""
        (left, top), (rows, columns) = self._origin, self._shown
        across, down = cell[1] - columns.start, cell[0] - rows.start
        return left + 2 * self._scale * across, top + self._scale * down

    def on_mouse_down(self, press: events.MouseDown) -> None:
        if cell := self._cell_under(press):
            self._dragged_to, self._erasing = cell, press.button != _LEFT_BUTTON
            self.capture_mouse()
            self.post_message(self.Dragged([cell], self._erasing, same_stroke=False))

    def on_mouse_move(self, move: events.MouseMove) -> None:
        cell = self._cell_under(move)
        if self._dragged_to and cell and cell != self._dragged_to:
            cells = list(polyline([self._dragged_to, cell]))  # a quick drag skips cells
            self._dragged_to = cell
            self.post_message(self.Dragged(cells, self._erasing, same_stroke=True))

    def on_mouse_up(self) -> None:
        self._dragged_to = None
        self.release_mouse()

    def _cell_under(self, mouse: events.MouseEvent) -> Cell | None:
        x, y = mouse.screen_offset - self.content_region.offset - self._origin
        rows, columns = self._shown
        row, column = rows.start + y // self._scale, columns.start + x // (2 * self._scale)
        return (row, column) if row in rows and column in columns else None

    def _draw_rulers(self, canvas: Canvas) -> None:
        """Rows and columns count from 1, as in messages about a map."""
        (left, top), (rows, columns), palette = self._origin, self._shown, self.palette
        at_row, at_column = self._level.cursor
        lit = f"bold {palette.agent}"
        for row in rows:
            y = self.corner_of((row, 0))[1] + self._scale // 2
            canvas.write(left - _RULER, y, f"{row + 1:3}", lit if row == at_row else palette.muted)
        for column in columns:
            clear = (column + 1) % 5 == 0 and abs(column - at_column) > 1
            if self._scale > 1 or clear or column == at_column:
                x = self.corner_of((0, column))[0] + self._scale - 1
                canvas.write(
                    x, top - 1, str(column + 1), lit if column == at_column else palette.muted
                )

    def _draw_cursor(self, canvas: Canvas) -> None:
        level, scale = self._level, self._scale
        (x, y), tile = self.corner_of(level.cursor), level.kit.tiles[level.grid[level.cursor]]
        if scale == 1:
            canvas.write(x, y, tile.glyph.translate(_LIGHTER), "bold underline #10141c on #ffffff")
            return
        ground = tile.background or self.palette.paper
        style = f"bold {self.palette.on(ground)} on {ground}"
        right, bottom = x + 2 * scale - 1, y + scale - 1
        for spot, corner in zip(
            [(x, y), (right, y), (x, bottom), (right, bottom)], "┏┓┗┛", strict=True
        ):
            canvas.write(*spot, corner, style)


def _in_view(before: range, cursor: int, room: int, total: int) -> range:
    """The lines to show: those shown before, moved just enough to hold the cursor."""
    first = min(max(before.start, cursor + 1 - room), cursor)
    first = max(0, min(first, total - room))
    return range(first, min(total, first + room))
