import pytest

import agenda_sim as sim


@pytest.mark.parametrize(
    ("agent", "niche"), [("runner", {"distance": 2, "zombies": 0}), ("fighter", {"zombies": 2})]
)
@pytest.mark.slow
def test_each_agent_finds_the_niche_that_it_has_in_the_paper(agent, niche):
    result = sim.run(f"arena-{agent}", overrides={"agenda.budget_steps": 500_000})
    assert niche.items() <= result.tasks[result.most_trained].descriptor.items()


@pytest.mark.slow
def test_an_agenda_at_least_halves_the_steps_to_the_apple():
    walk = sim.compare("arena-apple", seeds=20, jobs=1).arms["walk"]
    assert walk.reached == 20
    assert walk.speedup_ci[0] > 2


def test_every_frame_of_a_dash_counts_as_experience():
    def one_episode(agenda):
        agenda.train(episodes=1)

    # Nothing ends an episode in this corridor but its cap of 200 frames, or 199 steps right.
    tables = {"game": {"agent": "runner"}, "target": {"map": "S" + "." * 198 + "A"}}
    assert 200 <= sim.run({"domain": "arena", **tables}, one_episode).total_steps <= 202
