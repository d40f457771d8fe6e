import asyncio
from contextlib import asynccontextmanager
from functools import partial

import pytest

from agenda_sim.tui import openings
from agenda_sim.tui.app import AgendaApp


class User:
    """Presses keys, and reads what the terminal would show."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def colour_of(self, text):
        strips = self.app.screen._compositor.render_strips()
        return next(s.style.color.triplet.hex for strip in strips for s in strip if text in s.text)

    async def set(self, key, value):
        """Type a value into the table of settings."""
        await self.sees("enter runs again")
        form = self.app.screen
        form.action_move(form._keys.index(key) - form._row - 1, 0)
        await self.press(*["down"] * (form._keys[form._row] != key))
        self.app.screen.query_one("Input").value = value

    async def press(self, *keys):
        for key in keys:
            self.app.simulate_key(key)
            await self.pilot.pause(0)

    async def answer(self, text):
        await self.sees("enter accepts")
        self.app.screen.query_one("Input").value = text
        await self.press("enter")

    async def click(self, text):
        await self.sees(text)
        y = next(y for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(self.lines[y].index(text) + 1, y))

    async def until(self, condition, wanted="the condition"):
        for _ in range(4000):  # long enough for a first compile
            if condition():
                return
            await asyncio.sleep(0.02)
        pytest.fail(f"never saw {wanted}:\n{self.text}")

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts), texts)

    async def loses(self, text):
        await self.until(lambda: text not in self.text, f"{text!r} go")

    async def at(self, step):
        await self.until(lambda: f" step {step:,} " in self.lines[0], f"step {step}")

    async def run_to(self, step):
        self.app.screen.hold(step)
        await self.at(step)
        await self.until(lambda: all(run.resting for run in self.app.screen.shown))
        await self.pilot.pause(0)


@pytest.fixture
def ui():
    """Open the app by one of its `openings`."""

    @asynccontextmanager
    async def opened(opening, *arguments, size=(120, 40), **keywords):
        app = AgendaApp(partial(getattr(openings, opening), *arguments, **keywords))
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            await user.until(lambda: len(app.screen_stack) > 1)
            await pilot.pause(0)
            yield user

    return opened


@pytest.fixture
def corridors():
    """Corridors with the treasure at the far end, in a chain: two, three, five, target."""
    return {
        "domain": "gridworld",
        "target": {"map": "S.....T"},
        "tasks": [
            {"name": "two", "map": "ST"},
            {"name": "three", "map": "S.T"},
            {"name": "five", "map": "S...T"},
        ],
        "agenda": {"policy": "search", "budget_steps": 20_000, "bout_steps": 500},
    }


@pytest.fixture
def in_turn():
    """A policy whose every decision is known: 100 steps on each task, smallest first."""

    def in_turn(agenda):
        for task in agenda.tasks:
            agenda.explain(f"because {task.name}", {"this": 1.5, "that": -2})
            agenda.move(task)
            agenda.train(steps=100)

    return in_turn
