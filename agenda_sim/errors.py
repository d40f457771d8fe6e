"""The one family of errors that every interface shows as a plain message."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

Key = tuple[str | int, ...]

_CHOICES_LISTED = 20


class AgendaSimError(ValueError):
    """A mistake that the user can put right. `key` is its place in the scenario, if it has one."""

    def __init__(self, message: str, key: Key = ()) -> None:
        super().__init__(message)
        self.message = message
        self.key = key

    def __str__(self) -> str:
        place = "".join(
            f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.key
        )
        return f"{place[1:]}: {self.message}" if place else self.message


class ImpossibleTask(AgendaSimError):
    """Features that are each in range, but that no solvable layout has. A pool skips these."""


@contextmanager
def under(*key: str | int) -> Iterator[None]:
    """Place any error raised inside below `key`."""
    try:
        yield
    except AgendaSimError as error:
        error.key = (*key, *error.key)
        raise


def unknown(kind: str, found: object, choices: Iterable[str], key: Key = ()) -> AgendaSimError:
    """An error for a name that is not among `choices`, which lists them or suggests one."""
    names = list(choices)
    message = f"unknown {kind} {found!r}"
    listed = 1 < len(names) <= _CHOICES_LISTED
    nearest = difflib.get_close_matches(str(found).lower(), names, n=1, cutoff=0.45 * listed)
    message += f"; did you mean {nearest[0]!r}?" if nearest else "."
    if listed:
        message += f" The choices are {', '.join(names)}."
    return AgendaSimError(message, key)


def match_name(kind: str, found: str, choices: Iterable[str]) -> str:
    """The choice that `found` names, in any letter case."""
    names = list(choices)
    if found in names:
        return found
    alike = [name for name in names if name.casefold() == found.strip().casefold()]
    if len(alike) != 1:
        raise unknown(kind, found, names)
    return alike[0]
