"""The neighbours of a task in an open space: one small step along one feature."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.errors import ImpossibleTask
from agenda_sim.tasks.space import Axis, Choices
from agenda_sim.tasks.task import Feature, Task

_MARKS = 10
"""A range is marked at so many values, which lie closer together at its low end."""


class Lattice:
    """The marked values of each feature of the pool. Tasks are added as they are asked for."""

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._marks = {
            feature: _marks(axis, [target.descriptor[feature] for target in agenda.targets])
            for feature, axis in agenda.space.axes.items()
            if feature in agenda.target.descriptor
        }

    def neighbours(self, task: Task) -> list[Task]:
        """The tasks one mark away along a feature, and one mark nearer a target along all."""
        here = {feature: task.descriptor[feature] for feature in self._marks}
        changes = [{feature: value} for feature in here for value in self._beside(feature, here)]
        changes += [self._towards(target, here) for target in self._agenda.targets]
        found = []
        for change in changes:
            with suppress(ImpossibleTask):
                found.append(self._agenda.add_task(None, None, **(here | change)))
        return [each for each in dict.fromkeys(found) if each is not task]

    def _beside(self, feature: str, here: dict[str, Feature]) -> Iterator[Feature]:
        value, marks = here[feature], self._marks[feature]
        if any(isinstance(mark, str) for mark in (value, *marks)):
            yield from (mark for mark in marks if mark != value)
        else:
            yield from [mark for mark in marks if float(mark) < float(value)][-1:]
            yield from [mark for mark in marks if float(mark) > float(value)][:1]

    def _towards(self, target: Task, here: dict[str, Feature]) -> dict[str, Feature]:
        def gap(value: Feature, goal: Feature) -> float:
            return (
                value != goal
                if isinstance(value, str) or isinstance(goal, str)
                else abs(value - goal)
            )

        return {
            feature: min(
                [value, *self._beside(feature, here)],
                key=lambda each: gap(each, target.descriptor[feature]),
            )
            for feature, value in here.items()
        }


def _marks(axis: Axis, of_targets: list[Feature]) -> list[Feature]:
    if isinstance(axis, Choices):
        values = list(axis.values)
    elif axis.size <= _MARKS:
        values = [axis.value_at((index + 0.5) / axis.size) for index in range(int(axis.size))]
    else:
        values = [axis.value_at(share) for share in (np.linspace(0, 1, _MARKS) ** 1.5).tolist()]
    values = list(dict.fromkeys([*values, *of_targets]))
    return values if any(isinstance(value, str) for value in values) else sorted(values)
