"""Reading format 1. Its files stay as they are, and are changed only in memory."""

from collections.abc import Mapping
from typing import Any

from ...learning.learner import Arrays
from ...scenario.tables import overlay
from ...tasks.catalog import domain_names, find_domain

CHANGED_POLICIES = {"auto", "learnability", "learning-progress", "plr", "tscl", "uniform"}
"""The built-in policies that chose differently when format 1 was written."""

_RULES_OF_ITS_TIME = {
    "evaluation": {"during": "target", "confirm": False},
    "learner": {"advice": "always", "greedy": True},
}
_EPISODE_ARRAYS = {"episode", "epsilons", "state", "chance", "live_traces", "trace_strength"}


def migrated_scenario(table: Mapping[str, Any]) -> dict[str, Any]:
    """A format 1 scenario, with the settings that make it run as it did."""
    name = str(table.get("domain")).casefold()
    game = find_domain(name).format_1_game if name in domain_names() else {}
    return overlay(table, {**_RULES_OF_ITS_TIME, "game": game})


def migrated_knowledge(arrays: Arrays) -> Arrays:
    """A format 1 learner's weights, without the episode in play, which cannot be checked."""
    return {name: array for name, array in arrays.items() if name not in _EPISODE_ARRAYS}
