import pytest
from small_runs import grids, only, user, watch

from agenda_sim.engine.curves import RecentEpisodes, next_point
from agenda_sim.engine.events import Checked
from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.learning.tally import Stop, Tally


@pytest.mark.parametrize(
    ("steps", "following"), [(0, 100), (99, 100), (100, 200), (6_399, 6_400), (6_400, 6_600)]
)
def test_points_come_every_hundred_steps_and_then_ever_further_apart(steps, following):
    assert next_point(steps) == following


def test_a_billion_steps_make_fewer_than_a_thousand_points():
    steps = points = 0
    while steps < 10**9:
        steps, points = next_point(steps), points + 1
    assert points < 1_000


def test_a_point_is_the_mean_of_the_episodes_since_the_last_across_bouts():
    window, first, second = RecentEpisodes(), Tally(Stop()), Tally(Stop())
    first.add_episode(10, 1, True)
    assert window.close(first) == 10
    assert window.close(first) is None
    first.add_episode(2, 1, True)
    window.add(first)
    second.add_episode(4, 1, True)
    second.add_episode(9, 1, True)
    assert window.close(second) == (2 + 4 + 9) / 3


@pytest.mark.parametrize("turns", [[], [(130, MANUAL_TASK, "w3-h3"), (260, MANUAL_TASK, None)]])
def test_the_points_count_every_episode_once(turns, monkeypatch):
    closed = []
    close = RecentEpisodes.close

    def counting(window, tally):
        closed.append(window.earned + tally.earnings[1])
        return close(window, tally)

    monkeypatch.setattr(RecentEpisodes, "close", counting)
    result, _ = watch(grids(bout_steps=170), callbacks=[user(*turns)])
    assert sum(closed) == pytest.approx(sum(task.total_return for task in result.tasks.values()))


def test_a_larger_budget_only_adds_points_to_the_curves():
    short, long = (watch(grids(budget_steps=n), "scratch")[0] for n in (3_000, 20_000))
    assert short.points == long.points[: len(short.points)]
    assert short.checks == long.checks[: len(short.checks)]


@pytest.mark.parametrize(
    ("during", "steps", "on_target"),
    [
        ("all", [0, 100, 200, 300, 400, 450], [0, 0, 0, 50, 150, 200]),
        ("target", [250, 350, 450], [0, 100, 200]),
    ],
)
def test_the_target_is_checked_by_total_steps_or_by_its_own(during, steps, on_target):
    def detour(agenda):
        agenda.move("w3-h3")
        agenda.train(steps=250)
        agenda.move("target")
        agenda.train(steps=200)

    result, seen = watch(grids().overridden({"evaluation.during": during}), detour)
    assert [check.target_steps for check in only(Checked, seen)] == on_target
    assert result.target_curve.steps.tolist() == steps
