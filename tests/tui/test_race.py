import random

import pytest

import agenda_sim as sim
from agenda_sim.analysis.compare.statistics import Estimate
from agenda_sim.engine import events
from agenda_sim.tui.playing.many_seeds import ManySeeds, SeedsSummary
from agenda_sim.tui.playing.measure import Measure
from agenda_sim.tui.playing.run_view import RunView
from agenda_sim.tui.text.verdict import judge, over_seeds

RACE = "gridworld-race"


async def test_a_race_has_the_headless_runs_on_one_clock_and_ends_in_a_verdict(ui, monkeypatch):
    monkeypatch.setattr(ManySeeds, "total", 6)
    walk, scratch = results = [sim.run(RACE, policy) for policy in ("walk", "scratch")]
    async with ui("race", RACE, size=(80, 24)) as user:
        screen = user.app.screen
        await user.until(lambda: all(racer.finish for racer in screen.racers))
        await user.run_to(600)
        assert [run.steps for run in screen.shown] == [600, 600]
        await user.sees("walk is ahead: it has learned", "scratch has not won once", "switch cost")
        await user.press("full_stop", "v")
        await user.sees("step 601", "walk plays the target", "scratch plays the target")
        await user.press("v")
        await user.run_to(walk.total_steps + 10)
        await user.sees("scratch is still training", "walk plays", "scratch trains")
        await user.press("f")
        ratio = scratch.total_steps / walk.total_steps
        await user.sees("walk wins", f"{ratio:.1f}× fewer steps", "This is one seed")
        assert [run.run.result.digest for run in screen.shown] == [r.digest for r in results]

        await user.press("n")
        arm = sim.compare(RACE, seeds=6, jobs=1).arms["walk"]
        low, high = arm.speedup_ci
        await user.sees(f"6 seeds: walk takes {arm.speedup:.1f}×", f"{low:.1f}× to {high:.1f}×")


async def test_one_policy_races_itself_with_other_settings(ui, corridors):
    async with ui("live", corridors) as user:
        await user.press("f", "a")
        await user.set("learner.alpha", "0.5")
        await user.set("agenda.budget_steps", "900")
        await user.press("ctrl+r")
        await user.sees("search alpha=0.5", "search alpha=0.1", "step 900 of 900", "in training:")
        await user.press("a", "tab")
        await user.set("policy", "uniform")
        await user.press("enter")
        await user.sees("uniform plays", "last race", "finished")
        await user.press("r")
        await user.answer("5")
        await user.sees("seed 5", "finished")
        changes = {"agenda.budget_steps": 900}
        assert [run.run.result.digest for run in user.app.screen.shown] == [
            sim.run(corridors, None, 5, overrides=changes | {"learner.alpha": 0.5}).digest,
            sim.run(corridors, "uniform", 5, overrides=changes).digest,
        ]
        await user.press("tab", "enter")
        await user.sees("uniform · seed 5", "Why")
        await user.press("escape")
        await user.sees("last race")


async def test_the_seeds_can_be_stopped_and_a_racers_error_is_a_message(ui, corridors):
    def broken(agenda):
        raise KeyError("oops")

    async with ui("race", corridors, {"agenda.budget_steps": 10**12}) as user:
        await user.sees("search is ahead in return in training")
        await user.press("n")
        await user.sees("Running 100 more seeds")
        seeds = user.app.screen.seeds
        await user.press("n")
        await user.until(lambda: seeds.over)
        await user.loses("more seeds")
    async with ui("race", corridors, None, ["walk", broken]) as user:
        await user.sees("A run stopped", "broken: ", "oops")


@pytest.mark.parametrize(
    ("ends", "winner", "margin"),
    [
        ([(100, True), (400, True)], 0, "4.0× fewer"),
        ([(130, True), (100, True)], 1, "1.30× fewer"),
        ([(100, True), (102, True)], None, ""),
        ([(900, False), (300, True)], 1, "at least 3.0× fewer"),
        ([(50, False), (300, True)], 1, ""),
        ([(900, False), (900, False)], None, ""),
    ],
)
def test_a_verdict_claims_only_what_the_two_runs_show(corridors, ends, winner, margin):
    views = [RunView(sim.load_scenario(corridors).graph) for _ in ends]
    for view, (step, reached) in zip(views, ends, strict=True):
        view.add(events.Ended(step, "policy", reached))
    assert judge(views, Measure("training"))[:2] == (winner, margin)


@pytest.mark.parametrize(
    ("estimate", "misses", "words"),
    [
        ((0.25, (0.2, 0.5)), (0, 0), "b takes 4.0× fewer steps (95% interval 2.0× to 5.0×)"),
        ((2.0, None), (0, 1), "a takes at least 2.0× fewer steps · b missed 1 run"),
        ((1.1, (0.9, 1.3)), (0, 0), "no clear winner; a takes 1.10× fewer steps (95% interval"),
    ],
)
def test_many_seeds_name_the_better_side_and_its_interval(estimate, misses, words):
    summary = SeedsSummary(10, Estimate(*estimate), True, misses)
    assert over_seeds(summary, "ab", Measure("training")).startswith(words)


async def test_racers_that_draw_on_the_global_generator_do_not_disturb_each_other(ui, corridors):
    def at_random(agenda):
        random.seed(1)
        while True:
            agenda.move(random.choice(agenda.tasks))
            agenda.train(steps=10)

    changes = {"agenda.budget_steps": 300}
    async with ui("race", corridors, changes, [at_random, at_random]) as user:
        await user.run_to(100)
        await user.press("f")
        await user.sees("A draw", "at_random (2)")
        digests = {run.run.result.digest for run in user.app.screen.shown}
    assert digests == {sim.run(corridors, at_random, overrides=changes).digest}
