import tomllib
from pathlib import Path

import pytest

from agenda_sim import AgendaSimError, load_scenario
from agenda_sim.tui.editor.draft import Draft, level_kits, open_draft, save_path
from agenda_sim.tui.editor.level import COLUMNS, ROWS
from agenda_sim.tui.editor.level_view import LevelView

GAMES = ["arena", "blockdude", "gridworld", "pacman"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("small.txt").write_text("S...\n....\n...T\n")


def brush(name):
    kit = level_kits()["gridworld"]
    return str([kit.tiles[mark].label for mark in kit.brushes].index(name) + 1)


async def test_every_key_draws(ui):
    async with ui("edit", "small.txt", size=(80, 24)) as user:
        for keys, rows in [
            ([brush("pit"), "right", "space"], "SP.. .... ...T"),
            (["l", "j", "d", "left", "h", "escape", "down"], "SP.. PPP. ...T"),
            (["u"], "SP.. .... ...T"),  # the pen's whole stroke
            (["y", "k", "x"], "SP.. .PP. ...T"),
            ([brush("fire"), "right", "f"], "SF.. .FF. ...T"),
            ([brush("agent"), "up", "enter"], ".S.. .FF. ...T"),
            (["right_square_bracket", "plus"], "..... ..S.. ..FF. ....T"),
            (["left", "left_square_bracket", "up", "minus"], ".S.. .FF. ...T"),
        ]:
            await user.press(*keys)
            assert user.app.screen.level.text.split() == rows.split(), keys
        await user.press("z")
        await user.answer("4x999")
        await user.sees("1 to 200 cells")
        await user.answer("6 × 5")
        await user.sees("Gridworld · 6×5", "not saved")


async def test_the_mouse_draws_a_wall_that_cannot_be_passed_and_erases_a_gap(ui):
    async with ui("edit", "small.txt", size=(80, 24)) as user:
        view, pilot = user.app.screen.query_one(LevelView), user.pilot

        def at(*cell):
            return view.content_region.offset + view.corner_of(cell)

        await user.sees("It can be won. The best possible return is 196.")
        await user.click(" pit ")
        await pilot.mouse_down(offset=at(0, 1))
        await pilot.hover(offset=at(2, 1))
        await pilot.mouse_up(offset=at(2, 1))
        await pilot.hover(offset=at(2, 2))
        assert user.app.screen.level.text == "SP..\n.P..\n.P.T"
        await user.sees("It cannot be won")
        await pilot.click(offset=at(1, 1), button=3)
        await user.sees("It can be won")


async def test_a_level_is_played_and_trained_on_and_never_lost(ui):
    async with ui("edit", "small.txt") as user:
        await user.press(brush("treasure"), "right", "space", "p")
        await user.sees("Your move")
        await user.press("right", "q")
        await user.sees("Quit without saving?")
        await user.press("n")
        await user.sees("You won after 1 step")
        await user.press("escape", "r")
        await user.sees("auto", "scratch")


async def test_a_file_is_replaced_only_after_asking(ui):
    async with ui("edit", "small.txt") as user:
        await user.press(brush("pit"), "right", "space")
        for reply, first_row in ("n", "S..."), ("y", "SP.."):
            await user.press("s")
            await user.answer("small.txt")
            await user.sees("Replace the file?")
            await user.press(reply)
            await user.loses("Replace the file?")
            assert Path("small.txt").read_text().split()[0] == first_row
        await user.press("s")
        await user.answer("levels/first")
        await user.sees("Level editor · first.toml")
    assert load_scenario("levels/first.toml").target.map.split() == ["SP..", "....", "...T"]


@pytest.mark.parametrize("game", GAMES)
def test_a_blank_level_is_playable_and_survives_both_kinds_of_file(game):
    draft = Draft.new(game)
    draft.level.resize(17, 9)
    assert draft.judge(draft.level.text).playable
    for name in "level.toml", "level.txt":
        draft.save(Path(name))
        assert open_draft(name).level.text == draft.level.text
    assert load_scenario("level.toml").target.map.strip("\n") == draft.level.text


@pytest.mark.parametrize(
    ("game", "rows", "says"),
    [
        ("gridworld", "S..", "Not finished: expected a treasure"),
        ("blockdude", ".#. >#E ###", "It cannot be won"),
        ("arena", "SLA", "It cannot be won"),
        ("pacman", "%%%%% %P%.% %%%%%", "It cannot be won"),
        ("pacman", "P" + "." * 29 + (" " + "." * 30) * 17, "539 pills cannot be eaten in 500"),
    ],
)
def test_a_level_that_cannot_be_won_says_why_and_can_still_be_saved(game, rows, says):
    draft = Draft.new(game, rows.replace(" ", "\n"))
    verdict = draft.judge(draft.level.text)
    assert (verdict.playable, says in verdict.says) == (False, True)
    draft.save(Path("unfinished.toml"))
    assert open_draft("unfinished.toml").level.text.split() == rows.split()


def test_walls_and_floors_continue_through_a_new_line():
    level = Draft.new("pacman", "%%%%\n%P.%\n%%%%").level
    level.move_to(1, 2)
    level.insert(COLUMNS)
    level.insert(ROWS)
    assert level.text == "%%%%%\n%   %\n%P .%\n%%%%%"


def test_a_level_shrinks_where_it_is_emptiest():
    level = Draft.new("blockdude", "......\n......\n>.B..E\n######").level
    level.resize(3, 2)
    assert level.text == ">BE\n###"


def test_saving_a_scenario_keeps_the_rest_of_its_file():
    before = '# mine\ndomain = "gridworld"\n[target]\nmap = "S.T"\n[learner]\nalpha = 0.5  # fast\n'
    Path("own.toml").write_text(before)
    draft = open_draft("own.toml")
    draft.level.paint("F", [(0, 1)])
    draft.save(draft.path)
    after = Path("own.toml").read_text()
    assert ("# mine" in after, "alpha = 0.5  # fast" in after) == (True, True)
    assert tomllib.loads(after)["target"] == {"map": "SFT\n"}
    assert not draft.would_replace(draft.path)
    Path("own.toml").write_text(before)  # by another program
    assert draft.would_replace(draft.path)


def test_a_built_in_task_is_copied_with_its_games_options():
    draft = open_draft("arena-runner", task="l0-d1-z0")
    assert (draft.path.name, draft.level.grid.shape) == ("my-level.toml", (9, 9))
    assert draft.scenario().file.game["agent"] == "runner"


def test_what_cannot_be_edited_is_explained(cli):
    Path("odd.txt").write_text("?!")
    for arguments, says in [
        (["gridwrld"], "did you mean 'gridworld'"),
        (["new.txt"], "add --game"),
        (["odd.txt"], "cannot tell which game"),
        (["new.txt", "--game", "gymnasium"], "not of 'gymnasium'"),
    ]:
        status, _, error = cli("edit", *arguments)
        assert (status, says in error) == (2, True)
    with pytest.raises(AgendaSimError, match="name of a file"):
        save_path(".")
    with pytest.raises(AgendaSimError, match="cannot write"):
        Draft.new("arena").save(Path("small.txt/level.toml"))
