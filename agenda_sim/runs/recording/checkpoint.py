"""`checkpoint.npz`: what the learner knew at one moment, and how to carry on from it."""

from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...engine.curves import Schedule
from ...engine.session import Session
from ...errors import AgendaSimError
from ...learning.learner import Arrays, Learner
from ...learning.tally import TALLY
from .folder import reading

_LEARNER = "learner/"


class Mark(msgspec.Struct):
    """The moment of a checkpoint."""

    layouts: int
    setup: str
    """The digest of the header, and of so many layouts."""
    events: int
    digest: str
    """Of so many events."""
    steps: int
    seconds: dict[str, float]
    schedule: Schedule


class Checkpoint(NamedTuple):
    mark: Mark
    knowledge: Arrays
    tally: NDArray[Any] | None
    """That of the policy's bout. None where the run cannot carry on exactly from here."""

    def write(self, file: BinaryIO) -> None:
        arrays: dict[str, Any] = {_LEARNER + name: array for name, array in self.knowledge.items()}
        arrays["mark"] = np.frombuffer(msgspec.json.encode(self.mark), np.uint8)
        if self.tally is not None:
            arrays["tally"] = self.tally
        np.savez(file, **arrays)


def knowledge_of(learner: Learner) -> Arrays:
    """A user's own learner need not be able to save itself."""
    saved = learner.save() if hasattr(learner, "save") else {}
    arrays = {name: np.asarray(value) for name, value in saved.items()}
    for name, array in arrays.items():
        if array.dtype.hasobject:  # NumPy would pickle it
            raise AgendaSimError(
                f"a learner's save() should give plain arrays; {name!r} is not one"
            )
    return arrays


def exact_tally(session: Session) -> NDArray[Any] | None:
    """The running bout, if a checkpoint taken now lets the run carry on exactly."""
    # A subclass may have state of its own, so it does not inherit the promise.
    exact = vars(type(session.learner)).get("exact_checkpoints") and session.plan.domain.restorable
    return session.paused.array if exact and session.paused and not session.manual_task else None


def read_checkpoint(path: Path) -> Checkpoint | None:
    with reading(path):
        if not path.exists():
            return None
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            arrays = {name: np.asarray(array) for name, array in stored.items()}
        mark = msgspec.json.decode(arrays.pop("mark").tobytes(), type=Mark)
        tally = arrays.pop("tally", None)
        if tally is not None and (tally.dtype, tally.shape) != (TALLY, (1,)):
            raise ValueError("its tally is not one")
    return Checkpoint(mark, {key.removeprefix(_LEARNER): arrays[key] for key in arrays}, tally)
