import pytest

from agenda_sim import load_scenario
from agenda_sim.tui.screens.play import PlayScreen


async def test_a_task_is_played_by_its_rules(ui, corridors):
    async with ui("play", corridors, {}, "three", None, size=(80, 24)) as user:
        await user.sees("Your move", "─ three ─")
        await user.press("left")
        await user.sees("return -1", "step 1 of 200")
        await user.press("right", "right", "right")
        await user.sees("You won after 3 steps, with return 198.")
        await user.press("r")
        await user.sees("step 0 of 200")
        await user.press("right_square_bracket")
        await user.sees("─ five ─")
        await user.press("left_square_bracket", "left_square_bracket", "right")
        await user.sees("─ two ─", "You won after 1 step, with return 200.")


async def test_a_games_own_key_comes_before_the_screens(ui):
    lock = {"domain": "gymnasium", "game": {"env": "minigrid:MiniGrid-Empty-5x5-v0"}}
    async with ui("play", lock, {}, "target", None) as user:
        await user.sees("toggle", "get to the green goal square")
        await user.press("t")
        await user.sees("step 1 of")
        assert user.app.current_theme.dark


FAULTY = """
import gymnasium

class Faulty(gymnasium.Env):
    metadata = {"render_modes": ["ansi"]}
    observation_space = action_space = gymnasium.spaces.Discrete(2)
    steps = 0

    def __init__(self, fault):
        self.fault = fault

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        self.steps += 1
        assert self.steps < 2 or self.fault != "step"
        return 0, 0, False, False, {}

    def render(self):
        assert self.fault != "render"
        return "so far so good"
"""


@pytest.mark.parametrize("fault", ["step", "render"])
async def test_a_fault_in_a_users_environment_is_a_message(ui, tmp_path, fault):
    (tmp_path / "faulty.py").write_text(FAULTY)
    game = {"env": f"{tmp_path}/faulty.py:Faulty", "keywords": {"fault": fault}}
    async with ui("play", {"domain": "gymnasium", "game": game}, {}, "target", None) as user:
        await user.press("0", "0")
        await user.sees(f"the environment failed to {fault}")


async def test_turning_from_an_added_task_leads_to_the_scenarios_own(ui, corridors):
    async with ui("play", corridors) as user:
        scenario = load_scenario(corridors)
        user.app.push_screen(PlayScreen(scenario, scenario.domain.map_task("added", "S..T"), 0))
        await user.sees("─ added ─")
        await user.press("right_square_bracket")
        await user.sees("─ two ─")
