import re
import threading
from types import SimpleNamespace

import pytest

from agenda_sim.learning.td.learner import TDLearner
from agenda_sim.runs.recording.reader import Recording
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.runner import run


def steps_shown(user):
    return int(re.search(r"step ([\d,]+)", user.lines[0])[1].replace(",", ""))


async def test_a_watched_run_has_the_digest_of_the_headless_one(ui, corridors):
    async with ui("live", corridors) as user:
        await user.sees("Training on", "steps/s")
        await user.press("o", "space", "full_stop", "full_stop", "space", *["plus"] * 6, "minus")
        await user.until(lambda: steps_shown(user) > 600)
        await user.press("space", "o", "down", "f")
        await user.sees("Finished.", "step 20,000 of 20k")
        watched = user.app.screen.simulation.run.result
    assert watched.digest == run(corridors).digest


async def test_the_keys_pause_step_and_change_speed(ui, corridors):
    async with ui("live", corridors, {"agenda.budget_steps": 10**12}) as user:
        await user.sees("Training on")
        await user.press("space")
        await user.sees("paused")
        await user.run_to(1_000_000)
        await user.press("full_stop", "full_stop", "full_stop")
        await user.sees("step 1,000,003 of")
        await user.press("f")
        await user.sees("flat out")
        await user.press("minus")
        await user.sees("▶ 30M steps/s")
        await user.press("minus", "minus", "plus")
        await user.sees("▶ 10M steps/s")
        await user.press("equals_sign", "f", "f")
        await user.until(lambda: user.app.screen.pace.chosen is None)


async def test_the_log_gives_each_reason_cost_and_stop_rule(ui, corridors, in_turn):
    async with ui("live", corridors, {"agenda.switch_cost": 1}, in_turn) as user:
        await user.run_to(150)
        await user.press("4")
        # Widths 2 and 3, of a range from 2 to 7, are 0.2 apart.
        await user.sees(
            "→ three  because three  values: this 1.5, that -2  switch cost 0.2  until 100 steps",
            "→ two  because two  values: this 1.5, that -2  bout over: 100 steps",
        )
        assert "Task graph" not in user.text
        await user.press("pagedown")
        await user.sees("Why · 1 back")
        assert "because three" not in user.text
        await user.press("pageup")
        await user.sees("because three")


async def test_the_views_show_the_tasks_in_each_way(ui, corridors, in_turn):
    async with ui("live", corridors, None, in_turn) as user:
        await user.run_to(250)
        await user.sees("Training on five", "Training · five", "◉ agent", "★ target", "return")
        await user.press("c")
        await user.sees("steps 50 ◔◑◕● 100")
        await user.press("m")
        await user.sees("Task space", "◉ 50")
        await user.press("o")
        await user.sees("five · greedy policy")
        await user.press("o")
        await user.sees("five · values", "value ")
        for key, kept, gone in [
            ("1", "Task space", "Training ·"),
            ("2", "Training ·", "Task space"),
            ("3", "Return in training", "Training ·"),
        ]:
            await user.press(key)
            await user.until(lambda k=kept, g=gone: k in user.text and g not in user.text)
        await user.press("escape", "m")
        await user.sees("Task graph", "Training ·", "Why")


async def test_a_task_is_inspected_by_key_or_mouse(ui, corridors, in_turn):
    async with ui("live", corridors, None, in_turn) as user:
        await user.run_to(250)
        await user.press("down", "down")
        await user.sees("Task · target", "‹target›", "No episode has ended here")
        await user.press("up", "up")
        await user.sees("Task · three", "return here")
        assert re.search(r"width +3 ", user.text)
        assert re.search(r"steps +100 ", user.text)
        await user.click("  two  ")
        await user.sees("Task · two")
        await user.press("escape")
        await user.sees("Training ·")


async def test_interventions_take_effect_and_are_saved(ui, corridors, in_turn, tmp_path):
    async with ui("live", corridors, None, in_turn) as user:
        await user.run_to(50)
        await user.press("e")
        await user.answer("2")
        await user.sees("should be less than or equal to 1")
        await user.answer("0.5")
        await user.sees("Changed epsilon to 0.5")
        await user.press("x")
        await user.answer("3")
        await user.sees("Changed switch_cost to 3", "walker ε 0.5 · switch cost 3", "▲")
        await user.press("w")
        await user.sees("press w again")
        await user.press("down", "down", "enter")
        await user.sees("Manual control (b ends it): five")
        await user.run_to(1050)
        await user.press("b")
        await user.sees("Control went back to the policy")
        await user.press("f")
        await user.sees("finished", "step 1,400 of", "▲manual")

        (tmp_path / "mine").write_text("kept")
        await user.press("s")
        await user.answer(str(tmp_path))
        await user.until(lambda: user.app.screen.query_one("#refusal").content)
        await user.answer(str(tmp_path / "run"))
        await user.sees("Saved in")
        watched = user.app.screen.simulation.run.result
    assert watched.tasks["five"].steps == 1100
    assert Replay(Recording(tmp_path / "run")).play().digest == watched.digest
    assert (tmp_path / "mine").read_text() == "kept"


async def test_a_restart_is_the_run_of_the_new_seed(ui, corridors):
    async with ui("live", corridors) as user:
        await user.press("f", "r")
        await user.answer("-1")
        await user.sees("should be a whole number")
        await user.answer("7")
        await user.sees("seed 7", "Finished.")
        await user.until(lambda: user.app.screen.simulation.over)
        assert user.app.screen.simulation.run.result.digest == run(corridors, seed=7).digest


@pytest.mark.parametrize("wasted", [0, 3_000])
async def test_the_banner_is_green_only_for_a_run_that_beat_scratch(ui, corridors, wasted):
    def policy(agenda):
        for task in agenda.tasks:
            agenda.move(task)
            agenda.train(steps=wasted + 1) if task.name == "two" else agenda.train(mastered=2)
        agenda.train()

    corridors["target"] = {"map": "S" + "." * 14 + "T"}
    corridors["agenda"] |= {"threshold": "optimal"}
    corridors["evaluation"] = {"every_steps": 10}
    ours, theirs = (run(corridors, each).total_steps for each in (policy, "scratch"))
    assert (ours > theirs) == bool(wasted)
    async with ui("live", corridors, None, policy) as user:
        await user.press("f")
        said = f"Scratch took {ours / theirs:.1f}× fewer" if wasted else "fewer than scratch"
        await user.sees(f"Reached the threshold in {ours:,} steps", said, "⠒ scratch")
        palette = user.app.screen.status.palette
        assert user.colour_of("Reached") == (palette.bad if wasted else palette.good)


async def test_the_pace_follows_the_run_and_no_total_is_promised(ui, corridors):
    changes = {"agenda.policy": "walk", "agenda.threshold": "optimal"}
    walked = run(corridors, overrides=changes).total_steps
    async with ui("live", corridors, changes) as user:
        await user.until(lambda: user.app.screen.pace.length == walked)
        assert " of 20k" not in user.lines[0]


async def test_the_agent_plays_on_request_and_after_the_end(ui, corridors):
    corridors["tests"] = [{"name": "shorter", "map": "S..T"}]
    corridors["agenda"] |= {"policy": "uniform"}
    async with ui("live", corridors) as user:
        await user.run_to(15_000)
        await user.press("v")
        await user.sees("At play · target", "won: 6 steps, return 195", "Wins on shorter")
        await user.press("v")
        await user.sees("At play · shorter (unseen)")
        await user.press("v")
        await user.sees("Training ·")
        await user.press("f")
        await user.sees("finished", "At play · shorter (unseen)", "won: 3 steps, return 198")
        await user.press("e", "x", "w")
        await user.sees("The run is over")
        assert "enter accepts" not in user.text
        assert user.app.screen.simulation.run.result.digest == run(corridors).digest


async def test_each_target_has_a_curve(ui, corridors):
    del corridors["target"]
    corridors["targets"] = [{"name": "far", "map": "S.....T"}, {"name": "low", "map": "S\n.\nT"}]
    async with ui("live", corridors, None, "uniform") as user:
        await user.run_to(300)
        await user.sees("Return on the targets", "● far", "● low")


async def test_settings_start_a_new_run_over_the_last(ui, corridors):
    changes = {"learner.alpha": 0.5}
    async with ui("live", corridors) as user:
        await user.run_to(300)
        await user.press("f", "a")
        await user.set("learner.alpha", "7")
        await user.sees("The learning rate")
        await user.press("enter")
        await user.sees("found 7")
        await user.set("learner.alpha", "0.5")
        await user.set("policy", "uniform")
        await user.set("learner.bandwidth", "2")
        await user.press("enter")
        await user.sees("would do nothing")
        await user.set("learner.bandwidth", "0.1")
        await user.press("enter")
        await user.sees("uniform · seed", "α 0.5", "finished", "last run")
        watched = user.app.screen.simulation.run.result
    assert watched.digest == run(corridors, "uniform", overrides=changes).digest


async def test_a_restart_reads_the_file_again(ui, tmp_path):
    path = tmp_path / "mine.toml"
    text = 'domain = "gridworld"\ntarget.map = "S.T"\nagenda.budget_steps = {}\n'
    path.write_text(text.format(700))
    async with ui("live", str(path)) as user:
        await user.sees("of 700")
        path.write_text(text.format("nonsense"))
        await user.press("r")
        await user.answer("3")
        await user.sees("line 3")
        path.write_text(text.format(900))
        await user.answer("3")
        await user.sees("seed 3", "of 900")


async def test_a_users_policy_runs_once(ui, corridors):
    calls = []

    def counting(agenda):
        calls.append(agenda)
        agenda.train()

    async with ui("live", corridors, {"agenda.threshold": "optimal"}, counting) as user:
        await user.until(lambda: user.app.screen.pace.length < 20_000)
        await user.press("f")
        await user.sees("Reached the threshold")
    assert len(calls) == 1


async def test_a_users_learner_is_not_run_again_until_the_run_has_ended(ui, corridors):
    made = []

    def blind(*parts):
        inner = TDLearner(*parts)
        made.append(SimpleNamespace(enter=inner.enter, train=inner.train, evaluate=inner.evaluate))
        return made[-1]

    async with ui("live", corridors, learner=blind) as user:
        await user.run_to(19_000)
        await user.sees("shows no picture")
        user.app.screen.tick()
        assert (len(made), "scratch" in user.text) == (1, False)
        await user.press("f")
        await user.sees("Finished.", "⠒ scratch", "cannot be shown at play")
        await user.until(lambda: len(made) == 2)


@pytest.mark.parametrize("error", [KeyError("[b]oops"), SystemExit("[b]oops")])
async def test_an_error_in_a_policy_is_a_message_in_the_app(ui, corridors, error):
    def broken(agenda):
        agenda.train(steps=3)
        raise error

    async with ui("live", corridors, None, broken) as user:
        await user.sees("The run stopped", "[b]oops", "raise error")
        await user.press("escape")
        await user.sees("■ stopped", "Task graph")


async def test_an_error_in_a_scenario_is_a_message_in_the_app(ui, corridors):
    async with ui("live", corridors, {"learner.alpah": 1}) as user:
        await user.sees("did you mean 'alpha'?")
        await user.press("escape")
    assert "alpah" in user.app.failure


async def test_names_stay_text(ui, corridors, in_turn):
    corridors["tasks"][0]["name"] = name = "[red]x[/]"
    async with ui("live", corridors, None, in_turn) as user:
        await user.run_to(50)
        await user.sees(f"Training on {name}", f"Training · {name}", f"because {name}")
        await user.press("down")
        await user.sees(f"Task · {name}")
        await user.press("p")
        await user.sees("Your move", f"─ {name} ─")
        await user.press("escape", "g")
        await user.sees("the generator", name)


async def test_help_and_palette_explain_every_key(ui, corridors):
    async with ui("live", corridors, size=(120, 50)) as user:
        await user.press("space")
        keys = user.app.screen.keys()
        await user.press("question_mark")
        await user.sees(*(key.tooltip for key in keys))
        await user.press("escape", "t")
        assert not user.app.current_theme.dark
        await user.press("ctrl+p")
        await user.sees("Search for commands")
        user.app.screen.query_one("Input").value = "heat map"
        await user.loses("Take one step")
        await user.sees("Show the tasks as a heat map")
        await user.press("enter")
        await user.sees("Task space")


async def test_every_panel_fits_at_every_size(ui, corridors, in_turn, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with ui("live", corridors, None, in_turn) as user:
        await user.run_to(350)
        for width, height in [(80, 24), (200, 60), (9, 4), (120, 40)]:
            await user.pilot.resize_terminal(width, height)
            if width >= 80:
                await user.sees("Task graph", "Training ·", "in training", "on the target")
                await user.sees("◉", "because target", "q Quit", "step 350 of 20k")
                assert user.text.count("╭") == user.text.count("╯") >= 4


async def test_quitting_leaves_no_thread(ui, corridors):
    async with ui("live", corridors, {"agenda.budget_steps": 10**12}) as user:
        await user.press("f")
        await user.until(lambda: user.app.screen.scratch)
        await user.press("q")
    for thread in threading.enumerate():
        if thread.name.startswith("agenda-sim"):
            thread.join(5)
            assert not thread.is_alive()


async def test_a_run_that_cannot_be_recorded_is_still_watched(ui, corridors, in_turn):
    async with ui("live", corridors, {"agenda.options.rule": abs}, in_turn) as user:
        await user.run_to(50)
        await user.press("s")
        await user.answer("unused")
        await user.sees("agenda.options.rule")


async def test_a_users_learner_that_only_acts_is_shown_in_an_environment(ui, corridors):
    def going_right(*parts):
        inner = TDLearner(*parts)
        methods = {name: getattr(inner, name) for name in ("enter", "train", "evaluate")}
        return SimpleNamespace(**methods, act=lambda observation: 3)

    async with ui("live", corridors, learner=going_right) as user:
        await user.run_to(1_000)
        await user.press("v")
        await user.sees("At play · target · 1/1 won", "won: 6 steps, return 195")
