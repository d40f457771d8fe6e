from pathlib import Path

import pytest

import agenda_sim as sim
from agenda_sim.scenario.builtin import builtin_descriptions
from agenda_sim.tui.library import list_entries, preview_of

CORRIDOR = 'description = "My corridor"\ndomain = "gridworld"\n[target]\nmap_file = "level.txt"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("level.txt").write_text("S..T")


async def test_a_scenario_is_found_previewed_and_opened(ui):
    async with ui("picker", size=(160, 30)) as user:
        await user.sees(*builtin_descriptions())
        await user.press("slash", *"GridWorld-s", "enter")
        await user.sees(builtin_descriptions()["gridworld-search"], "policy search", "★")
        assert "arena" not in user.text
        for key, shown in [
            ("enter", "gridworld-search · "),
            ("r", "scratch"),
            ("g", "the generator"),
            ("p", "Your move"),
            ("e", "Gridworld · 9×9"),
        ]:
            await user.press(key)
            await user.sees(shown)
            await user.press("escape")
            await user.sees("Scenarios")
        await user.press("slash", "z", "z")
        await user.sees("Nothing found")
        await user.press("escape")
        await user.sees("arena-apple")


async def test_the_folders_own_files_come_first(ui):
    Path("a.toml").write_text(CORRIDOR)
    Path("broken.toml").write_text('domain = "gridworld"\n[target]\nwidht = 3\n')
    Path("pyproject.toml").write_text('[project]\nname = "other"\n')
    sim.run("a.toml", policy="scratch", overrides={"agenda.budget_steps": 50}, out="first-run")
    async with ui("picker", size=(80, 24)) as user:
        await user.sees("Your scenarios", "My corridor", "treasure")
        assert "pyproject" not in user.text
        await user.press("j")
        await user.sees("broken.toml, line 3", "'width'")
        await user.press("pagedown", "pageup", "k")
        await user.sees("My corridor")
        await user.click("first-run")
        await user.sees("A finished run of a.", "Scenarios")
        await user.press("enter")
        await user.loses("Scenarios")
        assert type(user.app.screen).__name__ == "RecordedScreen"


async def test_a_new_level_is_listed_once_it_is_saved(ui):
    async with ui("picker") as user:
        await user.press("n")
        await user.sees("choose its game")
        await user.press("j", "j", "j", "k", "enter")
        await user.sees("Gridworld · 12×8")
        await user.press("s")
        await user.answer("maze")
        await user.sees("Saved maze.toml")
        await user.press("right", "space", "escape")
        await user.sees("Leave without saving?")
        await user.press("y")
        await user.sees("choose its game")
        await user.press("escape")
        await user.sees("Your scenarios", "  maze.toml")


@pytest.mark.parametrize(
    "text",
    [
        'domain = "own.py:thing"',
        'domain = "gymnasium"\n[game]\nenv = "own.py:thing"',
        'domain = "gridworld"\n[learner]\nalgorithm = "own.py:thing"',
        'domain = "gridworld"\n[agenda]\npolicy = "own.py:thing"',
        'domain = "gridworld"\n[AGENDA]\nPolicy = "own.py:thing"',
        'domain = "gridworld"\n[policies.walk.agenda]\npolicy = "own.py:thing"',
    ],
)
def test_a_preview_runs_no_code_that_the_file_names(text):
    Path("own.py").write_text("open('ran', 'w').close()\ndef thing(agenda): ...\n")
    Path("a.toml").write_text(f'description = "Mine"\n{text}\n')
    assert preview_of(list_entries()[0]).description == "Mine"
    assert not Path("ran").exists()


def test_without_a_terminal_the_commands_say_so(cli):
    for arguments in [(), ("tui", "gridworld-search"), ("play", "gridworld-search"), ("edit",)]:
        status, _, error = cli(*arguments)
        assert (status, "needs a terminal" in error) == (2, True)
    status, _, error = cli("play", "gridworld-search", "--task", "targt")
    assert (status, "did you mean 'target'" in error) == (2, True)
