from small_runs import only, watch

import agenda_sim as sim
from agenda_sim.engine.events import Began, Explained
from agenda_sim.policies._frontier import Frontier
from agenda_sim.policies._walker import walker

ROOMS = {
    "domain": "gridworld",
    "target": {"width": 12, "height": 3, "pits": 0, "fires": 0},
    "pool": {"width": {"min": 2, "max": 200}, "height": {"min": 1, "max": 200}},
    "agenda": {"budget_steps": 30_000, "bout_steps": 200, "success_rate": 1.0},
}


class Climber:
    """It wins rooms up to some width, and gets further only by trying low rooms a little wider."""

    stride = 7

    def __init__(self, *_):
        self.width, self.tries = 2, 0

    def enter(self, task, sources):
        self.room = task.descriptor

    def train(self, tally, steps):
        if self.room["height"] <= 3 and 0 < self.room["width"] - self.width <= self.stride:
            self.tries += 1
            if self.tries % 20 == 0:
                self.width = self.room["width"]
        tally.add_steps(10)
        tally.add_episode(0, 10, self.room["width"] <= self.width)

    def evaluate(self, task, episodes, seed):
        return sim.Evaluation(0, task.descriptor["width"] <= self.width, 1)


def spread(agenda):
    walker(agenda, Frontier(agenda))


def test_it_climbs_from_the_smallest_task_to_a_target_that_gives_nothing_by_itself():
    result = sim.run(ROOMS, spread, learner=Climber)
    assert (result.reached, result.walk[0]) == (True, "w2-h1")
    assert result.total_steps < 5_000
    assert not sim.run(ROOMS, "scratch", learner=Climber).reached


def test_once_the_target_is_won_it_stays_there_and_does_not_go_on_to_larger_tasks():
    scenario = sim.load_scenario(ROOMS, {"agenda": {"success_rate": None, "epsilon": 0}})
    result = sim.run(scenario, spread, learner=Climber)
    bouts = result.to_dataframe("bouts").query("step > 20_000")
    assert max(result.graph.task(name).descriptor["width"] for name in set(bouts.task)) < 50
    assert bouts.query("task == 'target'").steps.sum() > 0.6 * bouts.steps.sum()


def test_it_turns_to_the_target_when_the_sources_stop_paying():
    class Stuck(Climber):
        stride = 0

    seen = []
    sim.run(ROOMS, spread, learner=Stuck, listener=seen.append)
    shares = [bout.mix.get("target", 0) / sum(bout.mix.values()) for bout in only(Began, seen)]
    assert max(shares[:20]) < 0.2
    assert min(shares[-10:]) > 0.25
    assert any("stopped paying" in each.reason for each in only(Explained, seen))


def test_epsilon_and_the_switch_cost_change_the_walk():
    def stops(**agenda):
        scenario = sim.load_scenario(ROOMS, {"agenda": {"success_rate": None, **agenda}})
        return {bout.task for bout in only(Began, watch(scenario, spread)[1])}

    usual = stops(epsilon=0)
    assert len(stops(epsilon=0, switch_cost=1_000)) < len(usual) < len(stops(epsilon=1))
