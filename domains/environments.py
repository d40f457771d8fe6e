"""The entry point by which `gymnasium.make` makes a built-in game."""

from typing import Any

import gymnasium

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.catalog import find_domain
from agenda_sim.tasks.environment import GameEnv
from agenda_sim.tasks.task import TARGET


def make_env(
    domain: str, map: str | None = None, render_mode: str | None = None, **keywords: Any
) -> gymnasium.Env[Any, Any]:
    """The environment of one task. Keywords are its features, or keys of `[game]`."""
    kind = find_domain(domain)
    settings = {key: keywords.pop(key) for key in kind.options.model_fields if key in keywords}
    if map is not None and keywords:
        raise AgendaSimError(f"a map gives its own features; found {', '.join(keywords)} too")
    family = kind(kind.complete(settings, keywords))
    task = family.task(TARGET, keywords) if map is None else family.map_task(TARGET, map)
    return family.make_env(task, render_mode)


make_env.metadata = GameEnv.metadata  # type: ignore[attr-defined]
