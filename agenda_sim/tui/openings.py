"""The ways into the UI. Each loads what its screen needs, while the app says that it is loading."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from .loading import warmed
from .screens.page import Page

if TYPE_CHECKING:
    from ..engine.agenda import Policy
    from ..learning.learner import LearnerFactory
    from ..scenario.scenario import ScenarioLike
    from .playing.setup import Setup


def picker() -> Callable[[], Page]:
    """The list of scenarios and recordings."""
    from .screens.picker import PickerScreen

    return PickerScreen


def live(
    source: "ScenarioLike",
    overrides: Mapping[str, Any] | None = None,
    policy: "Policy | str | None" = None,
    seed: int | None = None,
    learner: "LearnerFactory | None" = None,
) -> Callable[[], Page]:
    """A live run. Given a path or a built-in name, each restart reads the file again."""
    from .screens.live import LiveScreen

    return partial(LiveScreen, _setups(source, overrides, [policy], seed, learner)[0])


def race(
    source: "ScenarioLike",
    overrides: Mapping[str, Any] | None = None,
    policies: "Sequence[Policy | str | None]" = (),
    seed: int | None = None,
    learner: "LearnerFactory | None" = None,
) -> Callable[[], Page]:
    """A race of two policies. Left out, they are the scenario's own and scratch."""
    from .screens.race import RaceScreen

    setups = _setups(source, overrides, policies or (None, "scratch"), seed, learner)
    if not policies and setups[0].name == "scratch":
        setups[0] = setups[0].reloaded({"policy": "auto"})
    return partial(RaceScreen, setups)


def recorded(folder: str, trust: bool = False) -> Callable[[], Page]:
    """The recording in `folder`."""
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


def _setups(
    source: "ScenarioLike",
    overrides: Mapping[str, Any] | None,
    policies: "Sequence[Policy | str | None]",
    seed: int | None,
    learner: "LearnerFactory | None",
) -> "list[Setup]":
    from ..scenario.unread import refuse_unread
    from .playing.setup import Setup

    setups = [Setup.load(source, overrides, policy, seed, learner) for policy in policies]
    players = [(setup.loaded, setup.policy) for setup in setups]
    refuse_unread(overrides or {}, players, learner is not None)
    return setups
