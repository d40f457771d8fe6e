"""Figure 1 of the agenda paper, with tabular Q-learning."""

import agenda_sim as sim

from ._arena_figure import draw
from ._niches import search_both

_TUNED = {
    "learner.alpha": [0.1, 0.3, 0.6, 0.9],
    "learner.epsilon": [0.0, 0.03, 0.1, 0.2],
    "learner.lambda": [0.5, 0.8, 0.95],
    "learner.initial_value": [0.0, 0.3, 1.0],
}


def main() -> None:
    searches = search_both(range(1_000, 1_020), {})
    apple = sim.compare("arena-apple", seeds=100)
    print(apple)
    draw("arena", searches, apple)

    unseen = [sim.load_scenario("arena-apple", {"target.layout_seed": n}) for n in range(1, 31)]
    for title, tuning in (
        ("at the scenario's settings", {}),
        ("each arm tuned", {"tune": _TUNED, "tune_trials": 48, "tune_on": "arena-apple"}),
    ):
        found = sim.compare(unseen, seeds=10, **tuning)
        print(f"30 other layouts, {title}")
        for name, arm in found.arms.items():
            low, high = arm.speedup_ci
            print(
                f"  {name}: {arm.mean_steps:,.0f} steps, {arm.reached} of {arm.runs} reached, "
                f"{arm.speedup:.2f}× [{low:.2f}, {high:.2f}]",
                found.tuned[name].settings if tuning else "",
            )
