"""Figure 1 of the agenda paper, with tabular Q-learning."""

import agenda_sim as sim

from ._arena_figure import draw
from ._niches import search_both, search_table
from ._paper import measure
from ._results import arms_table

SEARCH = {
    "learner.alpha": [0.1, 0.3, 0.6, 0.9, 1.0],
    "learner.epsilon": [0.0, 0.03, 0.1, 0.2],
    "learner.lambda": [0.0, 0.5, 0.8, 0.95],
    "learner.initial_value": [0.0, 0.3, 1.0, 3.0],
}


def main() -> dict[str, str]:
    """The searches, and the agenda on the paper's layout and on unseen ones."""
    searches = search_both(range(1_000, 1_020), {})
    unseen = [
        sim.load_scenario("arena-apple", {"target.layout_seed": n}) for n in range(1000, 1030)
    ]
    comparisons = {
        "apple": measure("arena", "arena-apple", None, 100),
        "layouts": measure("arena-layouts", unseen, None, 10),
        "layouts-tuned": measure(
            "arena-tuned", unseen, None, 10, tune=SEARCH, tune_trials=48, tune_on="arena-apple"
        ),
    }
    draw("arena", searches, comparisons["apple"])
    tables = {name: arms_table(each) for name, each in comparisons.items()}
    return {"search": search_table(searches)} | tables
