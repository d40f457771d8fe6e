"""The look of the figures. Each setting gives way to the user's own Matplotlib settings."""

import io
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from ...errors import AgendaSimError

_COLOURS = (
    *("#555555", "#0072b2", "#d55e00", "#009e73", "#cc79a7"),
    *("#e69f00", "#56b4e9", "#332288", "#999933", "#882255"),
)
"""From the palettes of Okabe and Ito and of Tol, which colour-blind readers can tell apart."""
_DEFAULTS: Any = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "figure.figsize": (7.0, 3.2),
    "figure.labelsize": "medium",
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "image.cmap": "viridis",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "agenda-sim",
    "text.parse_math": False,  # a $ in a name is a $
}
_NOTEBOOK_DPI = 120


@contextmanager
def styled(style: Any = None) -> Iterator[None]:
    """A block with our look, and over it `style`: a Matplotlib style's name, file or dict."""
    untouched = {k: v for k, v in _DEFAULTS.items() if mpl.rcParams[k] == mpl.rcParamsDefault[k]}
    with ExitStack() as stack:
        stack.enter_context(mpl.rc_context(untouched))
        try:
            stack.enter_context(mpl.style.context(style or {}))
        except (OSError, KeyError, ValueError, TypeError) as error:
            raise AgendaSimError(f"cannot use the style {style!r}: {error}") from None
        yield


class StyledFigure(Figure):
    """A figure that keeps its fonts when it is saved later, and that shows in a notebook."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._saving: Any = {key: mpl.rcParams[key] for key in ("pdf.fonttype", "svg.hashsalt")}

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        """Matplotlib's `savefig`, with the settings for files that the figure was made under."""
        with mpl.rc_context(self._saving), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such names
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        self.savefig(written := io.BytesIO(), format="png", dpi=_NOTEBOOK_DPI)
        return written.getvalue()
