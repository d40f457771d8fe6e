"""What a policy needs of a scenario, declared on its function."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_ATTRIBUTE = "agenda_needs"


class Needs(NamedTuple):
    """The arguments of `needs`."""

    settings: Mapping[str, Any] = {}
    reads: frozenset[str] | None = None
    derived_sources: bool = False


def needs(
    settings: Mapping[str, Any] | None = None,
    *,
    reads: Iterable[str] | None = None,
    derived_sources: bool = False,
) -> Callable[[Function], Function]:
    """A decorator that declares what a policy needs.

    `settings` are its defaults for dotted keys of the scenario, such as {"agenda.bout_steps": 200}.
    `reads` lists the keys of `[agenda]`, `[sources]` and `[curriculum]` that it reads, so that
    setting another can be refused. `derived_sources` asks for the sources that the domain cuts from
    the target, with the settings that suit them.
    """
    keys = None if reads is None else frozenset(reads)

    def declare(policy: Function) -> Function:
        setattr(policy, _ATTRIBUTE, Needs(dict(settings or {}), keys, derived_sources))
        return policy

    return declare


def needs_of(policy: object) -> Needs:
    """What `policy` has declared. A partial function has the needs of the one that it calls."""
    inherited = needs_of(policy.func) if isinstance(policy, partial) else Needs()
    return getattr(policy, _ATTRIBUTE, inherited)
