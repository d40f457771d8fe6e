from agenda_sim.tasks.task import Task
from agenda_sim.tui.text.generator_steps import group_headings


async def test_the_generator_is_stepped_through_with_its_potentials(ui, corridors):
    tasks = [{"name": f"n{n}", "width": n, "height": 1, "pits": 0, "fires": 0} for n in (2, 4, 9)]
    pool = {"domain": "gridworld", "tasks": tasks, "target": tasks[0] | {"width": 6}}
    del pool["target"]["name"]
    async with ui("live", pool, size=(100, 30)) as user:
        potentials = user.app.screen.scenario.graph.curriculum.potentials
        n4 = next(value for task, value in potentials.items() if task.name == "n4")
        await user.press("g")
        await user.sees("‹Potential›", "stage 1 of 6", "n9", "Highest ν · n4", "$$")
        await user.press("right")
        await user.sees("pruned: 1 of 3", "✗n9", "First pruned · n9")
        await user.press("space")
        await user.sees("Group 1: no pits, fires")
        assert "n9" not in user.text
        await user.press("right_square_bracket")
        await user.sees("‹Within›", "n2 → n4", "Gives advice · n2", "Takes advice · n4")
        await user.press("right")
        await user.sees(f"n4 → target, ν {n4:.3g}")
        await user.press("right", "right")
        await user.sees("2 sources and 2 edges")
        await user.press("left", "left_square_bracket")
        await user.sees("stage 4 of 6")
        await user.press("escape")
        await user.sees("Task graph", "paused")


async def test_a_large_pool_scrolls(ui, corridors):
    sides = list(range(3, 13))
    pool = {
        "domain": "gridworld",
        "target": {"width": 12, "height": 12, "pits": 0, "fires": 0},
        "pool": {"width": sides, "height": sides},
        "agenda": {"policy": "search", "start": "w3-h3"},
    }
    async with ui("live", pool, size=(120, 30)) as user:
        await user.press("g")
        await user.sees("‹Potential›", "│ ›w11-h12 ")
        await user.press("down")
        await user.loses("│ ›w11-h12 ")
        await user.press("up")
        await user.sees("│ ›w11-h12 ")


def test_groups_that_lack_the_same_features_are_told_apart_by_their_amounts():
    def group(*widths, pits=0):
        return [Task("", {"width": width, "height": 3, "pits": pits}) for width in widths]

    assert group_headings([group(4, 9), group(12), group(4, pits=1)]) == [
        "Group 1: width 4–9; no pits",
        "Group 2: width 12; no pits",
        "Group 3",
    ]
