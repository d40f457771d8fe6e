"""What the tasks of one domain must share for one learner to play them all."""

from typing import Any

from gymnasium import spaces

from agenda_sim.errors import AgendaSimError

from .making import Facts


def check_fit(name: str, found: Facts, target: Facts, mixed_observations: bool) -> None:
    """Raise unless the task so named has the spaces of the target."""
    if found.action_space != target.action_space:
        raise AgendaSimError(_misfit("action", name, found.action_space, target.action_space))
    seen, expected = found.observation_space, target.observation_space
    if not mixed_observations and _outline(seen) != _outline(expected):
        raise AgendaSimError(
            f"{_misfit('observation', name, seen, expected)}. Add a wrapper that makes them alike; "
            "or, if equal observations mean the same in every task and the learner is a table, "
            "set game.mixed_observations = true"
        )


def _outline(space: spaces.Space[Any]) -> object:
    """What two spaces must share for one learner to read both. A box's bounds may differ."""
    if isinstance(space, spaces.Dict):
        return {name: _outline(part) for name, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return [_outline(part) for part in space]
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        return space
    return type(space), space.shape


def _misfit(kind: str, name: str, found: object, expected: object) -> str:
    return (
        f"the {kind} spaces do not fit together: {name!r} has {found!s:.200}, "
        f"but the target has {expected!s:.200}"
    )
