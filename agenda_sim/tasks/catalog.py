"""Finding domains by entry point."""

import functools
from importlib.metadata import EntryPoints, entry_points

from ..errors import match_name
from .domain import Domain


@functools.cache
def _installed() -> EntryPoints:
    return entry_points(group="agenda_sim.domains")


def domain_names() -> list[str]:
    """The names of the installed domains."""
    return sorted(_installed().names)


def find_domain(name: str) -> type[Domain]:
    """The installed domain with this name, in any letter case."""
    return _installed()[match_name("domain", name, domain_names())].load()
