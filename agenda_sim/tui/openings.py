"""The ways into the UI. Each loads what its screen needs, while the app says that it is loading."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from .loading import warmed
from .screens.page import Page

if TYPE_CHECKING:
    from ..engine.agenda import Policy
    from ..learning.learner import LearnerFactory
    from ..scenario.scenario import ScenarioLike


def picker() -> Callable[[], Page]:
    from .screens.picker import PickerScreen

    return PickerScreen


def live(
    source: "ScenarioLike",
    overrides: Mapping[str, Any] | None = None,
    policy: "Policy | str | None" = None,
    seed: int | None = None,
    learner: "LearnerFactory | None" = None,
) -> Callable[[], Page]:
    from ..scenario.scenario import load_scenario
    from .screens.live import LiveScreen

    return partial(
        LiveScreen, warmed(load_scenario(source, overrides), policy), policy, seed, learner
    )


def recorded(folder: str, trust: bool = False) -> Callable[[], Page]:
    from ..engine.events import Moved
    from ..runs.recording.reader import Recording
    from .screens.recorded import RecordedScreen

    recording = Recording(folder, trust)
    warmed(recording.result.scenario)
    switches = [event.step for event in recording.events() if isinstance(event, Moved)]
    return partial(RecordedScreen, recording, switches)


def play(
    source: "ScenarioLike",
    overrides: Mapping[str, Any] | None = None,
    task: str | None = None,
    seed: int | None = None,
) -> Callable[[], Page]:
    """A task to play from the keyboard: the named one, or else the target."""
    from ..scenario.scenario import load_scenario
    from .screens.play import PlayScreen

    scenario = warmed(load_scenario(source, overrides))
    seed = scenario.file.seed if seed is None else seed
    return partial(PlayScreen, scenario, scenario.graph.task(task or scenario.target), seed)


def edit(
    source: str | None = None, game: str | None = None, task: str | None = None
) -> Callable[[], Page]:
    """The level editor on a game, a scenario or a map; with none, a choice of games."""
    from .editor.draft import level_kits, open_draft
    from .editor.game_menu import GameMenuScreen
    from .editor.screen import EditorScreen

    if source is None:
        return partial(GameMenuScreen, level_kits())
    return partial(EditorScreen, open_draft(source, game, task))
