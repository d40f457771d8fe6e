import agenda_sim as sim


def test_each_check_of_a_game_of_chance_plays_new_episodes():
    class Recorder:
        seeds = []

        def enter(self, task, sources):
            pass

        def train(self, tally, steps):
            tally.add_steps(steps)

        def evaluate(self, task, episodes, seed):
            self.seeds.append(seed)
            return sim.Evaluation(0.0, 0.0, 1)

    table = {"domain": "gridworld", "agenda": {"budget_steps": 1000, "threshold": 1}}
    table["evaluation"] = {"during": "target"}
    sim.run(table, "scratch", learner=lambda *_: Recorder())
    assert len(set(Recorder.seeds)) == len(Recorder.seeds) == 11


def test_the_sources_cap_does_not_cut_the_target_short():
    def until_converged(agenda):
        agenda.train(converged=10**6)

    table = {"domain": "gridworld", "sources": {"cap_steps": 10}, "agenda": {"budget_steps": 500}}
    assert sim.run(table, until_converged).total_steps == 500
