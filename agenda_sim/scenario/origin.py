"""Where a scenario came from: for relative paths, for messages, and for what it may run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import AgendaSimError
from .toml_text import line_of, printable


class _Placed(AgendaSimError):
    """An error that already names its file."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Origin:
    """The source of a scenario: its name, its folder, its text, and what was set over it."""

    name: str
    folder: Path = Path()
    label: str = "scenario"
    text: str = ""
    overridden: tuple[str, ...] = ()
    trusted: bool = True
    """False for a recording, which may be anyone's, until the user says otherwise."""

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add the file and the line to any error raised inside."""
        try:
            yield
        except AgendaSimError as error:
            raise self.place(error) from None

    def place(self, error: AgendaSimError) -> AgendaSimError:
        """`error`, with the file and the line before its message."""
        if isinstance(error, _Placed):
            return error
        line = line_of(self.text, error.key) if error.key else None
        dotted = ".".join(map(str, error.key)).lower() + "."
        keys = [f"{key}." for key in self.overridden]
        if any(dotted.startswith(key) or (key.startswith(dotted) and not line) for key in keys):
            place = f"{self.label}, as overridden"
        elif line:
            place = f"{self.label}, line {line}"
        else:
            place = self.label
        return _Placed(printable(f"{place}: {error}"))

    def require_trust(self, what: str) -> None:
        """Refuse `what`, which may run code or read files, unless the source is trusted."""
        if not self.trusted:
            raise _Placed(
                f"{self.label}: {what} may run code or read files that the recording names. If you "
                "trust whoever made it, add --trust (in Python, trust=True)"
            )
