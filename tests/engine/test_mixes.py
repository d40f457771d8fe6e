import itertools

import numpy as np
import pytest
from small_runs import GRIDS, grids, only, user, watch

import agenda_sim as sim
from agenda_sim.engine.events import Added, Bout
from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.graph import growing


class Walker:
    """A learner with no mixing of its own, whose episodes take as many steps as a task is wide."""

    def __init__(self, *_):
        self.done = 0

    def enter(self, task, sources):
        self.width, self.done = task.descriptor["width"], 0

    def train(self, tally, steps):
        for _ in range(steps):
            tally.add_steps(1, 0.5)
            self.done += 1
            if self.done == self.width:
                tally.add_episode(self.width, self.width, self.width == 3)
                self.done = 0
            if tally.fired:
                return

    def evaluate(self, task, episodes, seed):
        return sim.Evaluation(0, 0, 1)


def one_mix(agenda):
    agenda.train(mix={"w3-h3": 3, "w4-h4": 1, "target": 0}, episodes=800)


@pytest.mark.parametrize("learner", [None, Walker])
def test_each_episode_of_a_mix_draws_its_task(learner):
    seen, overrides = [], {"agenda.budget_steps": 10**6}
    result = sim.run(GRIDS, one_mix, learner=learner, overrides=overrides, listener=seen.append)
    [bout] = only(Bout, seen)
    assert (bout.stop, bout.episodes, result.walk) == ("episodes", 800, ["w3-h3"])
    assert bout.tasks.keys() == {"w3-h3", "w4-h4"}
    assert bout.tasks["w3-h3"].episodes == pytest.approx(600, abs=40)
    assert sum(task.steps for task in result.tasks.values()) == bout.steps == result.total_steps


def test_a_mix_puts_each_episode_down_to_its_own_task():
    tasks = sim.run(GRIDS, one_mix, learner=Walker).tasks
    small, large = tasks["w3-h3"], tasks["w4-h4"]
    assert (small.mean_return, small.steps, small.successes) == (
        3,
        3 * small.episodes,
        small.episodes,
    )
    assert (large.mean_return, large.steps, large.successes) == (4, 4 * large.episodes, 0)


def inventor(agenda):
    while True:
        made = [agenda.add_task(width=agenda.rng.integers(3, 30)) for _ in range(2)]
        edited = agenda.edit_task(made[0]) or agenda.add_task(map="S.T")
        agenda.train(mix=dict.fromkeys([*made, edited], 1.0), steps=450)


def test_a_run_with_mixes_is_the_same_however_it_is_sliced():
    sizes = itertools.cycle([1, 37, 260])
    sliced, _ = watch(grids(), inventor, callbacks=[lambda _: next(sizes)])
    assert sliced.digest == watch(grids(), inventor)[0].digest


def test_manual_control_in_a_mix_loses_no_steps():
    turns = user((300, MANUAL_TASK, "w3-h3"), (500, MANUAL_TASK, None))
    result, _ = watch(grids(), inventor, callbacks=[turns])
    assert sum(task.steps for task in result.tasks.values()) == 6_000


def test_a_task_is_added_once_and_only_to_its_own_run():
    def adds(agenda):
        wide = agenda.add_task(width=np.int64(9))
        assert dict(wide.descriptor) == dict(agenda.target.descriptor) | {"width": 9}
        assert agenda.add_task(width=9, height=5) is wide is agenda.task("w9")
        assert agenda.add_task(width=3, height=3) is agenda.task("w3-h3")
        assert (agenda.pool[-1], agenda.tasks[-1]) == (wide, agenda.target)
        assert agenda.neighbours(wide) == [agenda.target]
        agenda.move("w3-h3")
        agenda.move(wide)

    scenario = grids()
    result, seen = watch(scenario, adds)
    assert [event.task for event in only(Added, seen)] == ["w9"]
    assert result.walk[-2:] == ["target", "w9"]
    assert len(scenario.tasks) == len(result.tasks) - 1


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda a: a.train(mix={}), "weight is above 0"),
        (lambda a: a.train(mix=["target"]), "should be a dict"),
        (lambda a: a.train(mix={"target": -1}), "should be 0 or more"),
        (lambda a: a.train(mix={"target": float("nan")}), "should be 0 or more"),
        (lambda a: a.add_task(widht=3), "did you mean 'width'"),
        (lambda a: a.add_task(width=1, height=1), "no room"),
        (lambda a: a.add_task(map="S.T", width=3), "gives its own features"),
        (lambda a: a.add_task("w3-h3", width=9), "another task is named"),
        (lambda a: [a.add_task(width=n) for n in range(6, 20)], "at most 5 tasks"),
    ],
)
def test_a_wrong_mix_or_task_is_explained(call, complaint, monkeypatch):
    monkeypatch.setattr(growing, "MAX_ADDED_TASKS", 5)
    with pytest.raises(sim.AgendaSimError, match=complaint):
        sim.run(GRIDS, call)
