"""What a run's wrappers have learned, such as the mean that `NormalizeObservation` subtracts."""

import copy
import io
import pickle
import random
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import RecordEpisodeStatistics
from gymnasium.wrappers.utils import RunningMeanStd

from agenda_sim.tasks.judge import Env, layers
from agenda_sim.tasks.task import Task

GENERATORS = np.random.Generator, np.random.RandomState, random.Random
_MOMENTS = "mean", "var", "count"
_LIBRARIES = "gymnasium.", "minigrid."


def fingerprints(thing: object) -> dict[str, bytes]:
    """A pickle of each attribute that is plain data, and so has no environment or generator."""
    found = {}
    for name, value in vars(thing).items():
        try:
            _PlainPickler(file := io.BytesIO()).dump(value)
        except Exception:
            continue
        found[name] = file.getvalue()
    return found


class Wrappers:
    """The wrappers of one environment that may hold state. Make it before the first reset."""

    def __init__(self, env: Env) -> None:
        *around, self._inner = layers(env)
        self.shared: list[tuple[str, Any, str]] = []
        """A run-wide name, the wrapper and the attribute, of each object that a run shares."""
        self.own: dict[str, tuple[Any, dict[str, bytes]]] = {}
        """Each wrapper of the user's own, with its fingerprints when it was new."""
        seen: list[str] = []
        for wrapper in reversed(around):
            seen.append(kind := type(wrapper).__name__)
            name, module = f"{kind}{seen.count(kind)}", type(wrapper).__module__
            for attribute, value in vars(wrapper).items():
                if isinstance(value, RunningMeanStd):
                    shape = "x".join(map(str, np.shape(value.mean)))
                    self.shared.append((f"{name}.{attribute}{shape}", wrapper, attribute))
                elif attribute == "counts" and module.startswith("minigrid."):
                    self.shared.append((f"{name}.{attribute}", wrapper, attribute))
            if not module.startswith(_LIBRARIES) or isinstance(wrapper, RecordEpisodeStatistics):
                self.own[name] = wrapper, fingerprints(wrapper)

    def changes(self) -> dict[str, dict[str, bytes]]:
        """For each of `own`, a pickle of every attribute that play has changed."""
        borrowed = {id(each) for each in vars(self._inner).values() if not np.isscalar(each)}
        return {
            name: {
                attribute: now
                for attribute, now in fingerprints(wrapper).items()
                if now != new.get(attribute) and id(vars(wrapper)[attribute]) not in borrowed
            }
            for name, (wrapper, new) in self.own.items()
        }


class Statistics:
    """The state of one run's wrappers, which outlives each of its environments.

    Running means and visit counts are single objects, which all environments in training share.
    Any other state of a user's own wrapper is copied over when the task changes.
    """

    def __init__(self) -> None:
        self._shared: dict[str, Any] = {}
        self._latest: Wrappers | None = None
        """Those that last began an episode in training."""
        self._latest_task: Task | None = None

    def hand_to(self, wrappers: Wrappers, task: Task, frozen: bool, switched: bool) -> None:
        """Bring `wrappers` up to date for an episode. If `frozen`, they get only copies."""
        behind = switched or frozen or task is not self._latest_task
        if behind and self._latest and self._latest is not wrappers:
            for name, changed in self._latest.changes().items():
                if name in wrappers.own:
                    state = {key: pickle.loads(value) for key, value in changed.items()}
                    vars(wrappers.own[name][0]).update(state)
        self.share_with(wrappers, frozen)
        if not frozen and wrappers.own:
            self._latest, self._latest_task = wrappers, task

    def share_with(self, wrappers: Wrappers, frozen: bool) -> None:
        """Give `wrappers` the running means and visit counts alone."""
        for name, wrapper, attribute in wrappers.shared:
            own = getattr(wrapper, attribute)
            if not frozen:
                setattr(wrapper, attribute, self._shared.setdefault(name, own))
                continue
            setattr(wrapper, attribute, copy.deepcopy(self._shared.get(name, own)))
            if "update_running_mean" in dir(wrapper):
                wrapper.update_running_mean = False

    def save(self) -> dict[str, Any]:
        """The running means, as arrays."""
        return {
            f"{name}/{moment}": np.array(getattr(shared, moment))
            for name, shared in self._shared.items()
            if isinstance(shared, RunningMeanStd)
            for moment in _MOMENTS
        }

    def load(self, arrays: Mapping[str, Any]) -> None:
        """Carry on from what `save` gave."""
        for key, array in arrays.items():
            name, _, moment = key.rpartition("/")
            if moment in _MOMENTS:
                setattr(
                    self._shared.setdefault(name, RunningMeanStd()), moment, np.array(array)[()]
                )


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, part: object) -> Any:
        if isinstance(part, (gymnasium.Env, gymnasium.Space, *GENERATORS)):
            raise pickle.PicklingError
        return NotImplemented
