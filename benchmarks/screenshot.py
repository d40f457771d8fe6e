"""Regenerate the README's picture, docs/ui.svg, from the real UI."""

import asyncio
import re
from functools import partial
from pathlib import Path

from agenda_sim.tui import openings
from agenda_sim.tui.app import AgendaApp
from agenda_sim.tui.screens.live import LiveScreen

SCENARIO = "gridworld-agenda"
SIZE = 132, 42
PICTURE = Path(__file__).parents[1] / "docs" / "ui.svg"


async def screenshot() -> str:
    app = AgendaApp(partial(openings.live, SCENARIO))
    async with app.run_test(size=SIZE) as pilot:
        while not isinstance(screen := app.screen, LiveScreen):
            if app.failure:
                raise SystemExit(app.failure)
            await pilot.pause(0.1)
        await pilot.press("o", "o", "f")
        while not (screen.scratch and screen.scratch.over):
            await pilot.pause(0.1)
        await pilot.pause(0.5)
        return app.export_screenshot(title=f"agenda-sim tui {SCENARIO}", simplify=True)


if __name__ == "__main__":
    # A page that shows the picture loads no fonts for it, so the links to them only mislead.
    svg = re.sub(r"@font-face \{.*?\}\s*", "", asyncio.run(screenshot()), flags=re.DOTALL)
    PICTURE.write_text(svg, encoding="utf-8")
    print(f"wrote {PICTURE}")
