"""Regenerate the README's picture, docs/ui.svg, from the real UI."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from agenda_sim.tui import openings
from agenda_sim.tui.app import AgendaApp
from agenda_sim.tui.playing.episode import WON
from agenda_sim.tui.screens.race import RaceScreen

SCENARIO = "gridworld-race"
SIZE = 140, 42
PICTURE = Path(__file__).parents[1] / "docs" / "ui.svg"
LATER = 2
"""The picture is taken at so many times the winner's steps, while the other still trains."""


async def screenshot() -> str:
    """The race as SVG: the winner has crossed the target, and scratch is still searching it."""
    app = AgendaApp(partial(openings.race, SCENARIO))
    async with app.run_test(size=SIZE) as pilot:

        async def until(condition: Callable[[], object]) -> None:
            while not condition():
                if app.failure:
                    raise SystemExit(app.failure)
                await asyncio.sleep(0.02)

        await until(lambda: isinstance(app.screen, RaceScreen))
        screen = app.screen
        assert isinstance(screen, RaceScreen)
        await until(lambda: all(racer.finish for racer in screen.racers))
        screen.hold(step := LATER * min(racer.finish or 0 for racer in screen.racers))
        await until(lambda: screen.steps == step and any(r.sight.note == WON for r in screen.shown))
        screen.redraw()
        await pilot.pause()
        return app.export_screenshot(title=f"agenda-sim tui {SCENARIO} --race", simplify=True)


if __name__ == "__main__":
    # A page that shows the picture loads no fonts for it, so the links to them only mislead.
    svg = re.sub(r"@font-face \{.*?\}\s*", "", asyncio.run(screenshot()), flags=re.DOTALL)
    PICTURE.write_text(svg, encoding="utf-8")
    print(f"wrote {PICTURE}")
