import pytest


@pytest.fixture
def small():
    """A scenario whose runs take about a millisecond."""
    return {
        "domain": "gridworld",
        "target": {"width": 4, "height": 4, "pits": 1, "fires": 0},
        "tasks": [
            {"name": "a", "width": 2, "height": 2, "pits": 0},
            {"name": "b", "width": 3, "height": 2, "pits": 0},
            {"name": "c", "width": 3, "height": 3, "pits": 0},
        ],
        "agenda": {"policy": "curriculum", "budget_steps": 5_000, "threshold": "optimal"},
        "evaluation": {"every_steps": 20},
    }
