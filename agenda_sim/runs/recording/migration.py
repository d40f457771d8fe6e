"""Reading format 1. Its files stay as they are, and are changed only in memory."""

from collections.abc import Mapping
from typing import Any

from ...learning.learner import Arrays
from ...scenario.tables import overlay

CHANGED_POLICIES = {"auto", "learnability", "learning-progress", "plr", "tscl", "uniform"}
"""The built-in policies that chose differently when format 1 was written."""

_RULES_OF_ITS_TIME = {
    "evaluation": {"during": "target", "confirm": False},
    "learner": {"advice": "always", "greedy": True},
}
_EPISODE_ARRAYS = {"episode", "state", "chance", "live_traces", "trace_strength"}


def migrated_scenario(table: Mapping[str, Any]) -> dict[str, Any]:
    """A format 1 scenario, with the settings that make it run as it did."""
    return overlay(table, _RULES_OF_ITS_TIME)


def migrated_knowledge(arrays: Arrays) -> Arrays:
    """A format 1 learner's weights, without the episode in play, which cannot be checked."""
    return {name: array for name, array in arrays.items() if name not in _EPISODE_ARRAYS}
