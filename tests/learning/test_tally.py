import pytest
from learners import DOMAIN, learner_with, train

from agenda_sim.learning.tally import Stop, Tally


def fires_at(stop, episodes):
    """The number of the episode, each (return, length, won), after which a rule has fired."""
    tally = Tally(stop, max_return=100)
    for number, episode in enumerate(episodes, 1):
        tally.add_episode(*episode)
        if tally.fired:
            return number, tally.fired
    return None


WIN, LONG_WIN, LOSS = (10, 5, True), (9, 6, True), (-1, 5, False)


@pytest.mark.parametrize(
    ("stop", "episodes", "expected"),
    [
        (Stop(episodes=2), [LOSS] * 5, (2, "episodes")),
        (Stop(converged=3), [WIN, WIN, LONG_WIN, WIN, WIN, WIN], (6, "converged")),
        (Stop(converged=3), [WIN, WIN, LOSS, WIN, WIN], None),
        (Stop(converged=2), [LOSS] * 5, None),
        (Stop(mastered=2), [WIN, LOSS, WIN, LONG_WIN], (4, "mastered")),
        (Stop(share=0.25), [(24, 1, False), (25, 1, False)], (2, "share")),
        (Stop(), [WIN] * 20, None),
    ],
)
def test_a_rule_fires_on_the_episode_that_meets_it(stop, episodes, expected):
    assert fires_at(stop, episodes) == expected


def test_the_last_25_returns_are_kept_in_order():
    tally = Tally(Stop())
    for number in range(250):
        tally.add_episode(number, 1, False)
        assert tally.returns == list(range(max(0, number - 24), number + 1))
    assert tally.earnings == (250, sum(range(250)))


def test_a_win_that_changes_the_greedy_policy_is_not_mastery():
    tally = train(learner_with(alpha=1, epsilon=0), DOMAIN.map_task("t", "ST"), 1000, mastered=1)
    assert (tally.fired, tally.earnings[0]) == ("mastered", 2)
