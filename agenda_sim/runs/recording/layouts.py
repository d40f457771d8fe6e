"""Generated layouts as maps, which a later release draws the same however it generates them."""

import dataclasses

import numpy as np

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.task import Task


def layout_of(domain: Domain, task: Task) -> str | None:
    """The map that gives exactly the game of `task`, if it has none yet and one can."""
    generated = task.map is None and not (task.fresh or task.starts)
    if not generated or type(domain).describe_map is Domain.describe_map:
        return None
    try:
        game = domain.game(task)
        text = game.to_map(game.first_state())
        twin = domain.build(dataclasses.replace(task, map=text))
    except AgendaSimError:
        return None
    limits = [(each.step_cap, each.max_return) for each in (game, twin)]
    same = limits[0] == limits[1] and all(map(np.array_equal, game.world, twin.world))
    return text if same else None
