from agenda_sim.scenario.builtin import builtin_descriptions


async def test_the_picker_previews_a_scenario_and_opens_it(ui):
    descriptions = builtin_descriptions()
    async with ui("picker", size=(160, 30)) as user:
        await user.sees(*descriptions)
        await user.sees("─ blockdude-agenda ─")
        await user.press("home", *["down"] * list(descriptions).index("gridworld-search"))
        await user.sees(descriptions["gridworld-search"], "policy search", "treasure", "★")
        for key, shown in [("enter", "Now playing"), ("g", "the generator"), ("p", "Your move")]:
            await user.press(key)
            await user.sees("gridworld-search · ", shown)
            await user.press("escape")
            await user.sees("Scenarios")


def test_without_a_terminal_the_commands_say_so(cli):
    for arguments in [(), ("tui", "gridworld-search"), ("play", "gridworld-search")]:
        status, _, error = cli(*arguments)
        assert (status, "needs a terminal" in error) == (2, True)
    status, _, error = cli("play", "gridworld-search", "--task", "targt")
    assert (status, "did you mean 'target'" in error) == (2, True)
