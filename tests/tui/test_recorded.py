from agenda_sim.engine.events import Moved
from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.learning.td.learner import TDLearner
from agenda_sim.runs.recording.reader import Recording
from agenda_sim.runs.recording.resume import resume
from agenda_sim.runs.runner import Run, run
from agenda_sim.scenario.scenario import load_scenario


async def test_the_timeline_seeks_steps_and_jumps_between_switches(
    ui, corridors, in_turn, tmp_path
):
    run(corridors, in_turn, out=tmp_path / "run")
    async with ui("recorded", str(tmp_path / "run")) as user:
        await user.sees("Training on two")
        for keys, step, shown in [
            (["right_square_bracket"] * 2, 200, "Training · five"),
            (["comma"], 199, "Training · three"),
            (["full_stop"] * 2, 201, "Training · five"),
            (["left_square_bracket"] * 2, 100, "Training on three"),
            (["right"] * 3, 160, "Training on three"),
            (["left"], 140, "because three"),
            (["end"], 400, "Finished."),
            (["home"], 0, "Training on two"),
        ]:
            await user.press(*keys)
            await user.sees(f"step {step} of", shown)
        assert "because three" not in user.text
        await user.pilot.click("Timeline", offset=(118, 0))
        await user.sees("step 400 of")


async def test_a_recording_that_cannot_be_replayed_still_shows_its_events(ui, corridors, tmp_path):
    run(corridors, learner=TDLearner, out=tmp_path / "run")
    async with ui("recorded", str(tmp_path / "run")) as user:
        await user.press("end")
        await user.sees("Finished.", "step 20,000 of", "given in Python")
        await user.pilot.resize_terminal(80, 24)
        await user.until(lambda: "Flat out" not in user.text and "q Quit" in user.text)


async def test_a_damaged_recording_is_a_message_in_the_app(ui, corridors, tmp_path):
    run(corridors, out=tmp_path / "run")
    (tmp_path / "run" / "events.jsonl").write_text("{}\n")
    async with ui("recorded", str(tmp_path / "run")) as user:
        await user.sees("It cannot be opened")
    assert "damaged" in user.app.failure


async def test_an_extended_recording_shows_its_new_budget(ui, corridors, tmp_path):
    run(corridors, out=tmp_path)
    resume(tmp_path, budget_steps=30_000)
    async with ui("recorded", str(tmp_path)) as user:
        await user.press("end")
        await user.sees("step 30,000 of 30k")


async def test_a_jump_shows_the_new_task_and_no_offer_of_control(ui, corridors, tmp_path):
    def take_control(session):
        if session.steps == 100 and not session.manual_task:
            session.intervene(MANUAL_TASK, "five")
        return 1

    scenario = load_scenario(corridors, {"agenda.budget_steps": 150, "agenda.policy": "walk"})
    Run(scenario, callbacks=[take_control]).play(tmp_path)
    moves = [event for event in Recording(tmp_path).events() if isinstance(event, Moved)]
    async with ui("recorded", str(tmp_path)) as user:
        await user.press("space", "home")
        for move in moves[1:]:
            await user.press("right_square_bracket")
            await user.sees(f"step {move.step} of", f"Training · {move.task}")
            (row,) = user.app.screen.sight.snapshot.picture.rows
            assert len(row) == len(scenario.graph.task(move.task).map.strip())
        await user.sees("Manual control: five")
