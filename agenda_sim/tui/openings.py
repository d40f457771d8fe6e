"""The ways into the UI. Each loads what its screen needs, while the app says that it is loading."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from .loading import warmed
from .screens.page import Page


def picker() -> Callable[[], Page]:
    from .screens.picker import PickerScreen

    return PickerScreen


def live(
    source: str, overrides: Mapping[str, Any], policy: str | None, seed: int | None
) -> Callable[[], Page]:
    from ..experiments.scenario import load_scenario
    from .screens.live import LiveScreen

    return partial(LiveScreen, warmed(load_scenario(source, overrides)), policy, seed)


def play(
    source: str, overrides: Mapping[str, Any], task: str, seed: int | None
) -> Callable[[], Page]:
    from ..experiments.scenario import load_scenario
    from .screens.play import PlayScreen

    scenario = warmed(load_scenario(source, overrides))
    seed = scenario.file.seed if seed is None else seed
    return partial(PlayScreen, scenario, scenario.graph.task(task), seed)
