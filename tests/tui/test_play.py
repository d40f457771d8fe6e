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
