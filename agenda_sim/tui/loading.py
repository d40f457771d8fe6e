"""Slow work, such as a first compile, kept off the screen's thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from ..errors import AgendaSimError

if TYPE_CHECKING:
    from ..engine.agenda import Policy
    from ..scenario.scenario import Scenario

T = TypeVar("T")


async def in_background(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but quitting does not wait for it."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def main() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=main, name="agenda-sim loading", daemon=True).start()
    return await asyncio.wrap_future(outcome)


def warmed(scenario: "Scenario", policy: "Policy | str | None" = None) -> "Scenario":
    """Build now what the panels would otherwise build while the user waits for a key."""
    from ..tasks.streams import new_stream

    _ = scenario.for_policy(policy).graph.graph
    with suppress(AgendaSimError):  # a panel will say why there is no picture
        game = scenario.domain.game(scenario.target)
        game.picture(state := game.first_state())
        game.step(state, 0, new_stream(0, "preview"))
    return scenario
