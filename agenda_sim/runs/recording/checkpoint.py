"""`checkpoint.npz`: what the learner knew at one moment, and how to carry on from it."""

import zlib
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...engine.session import Session, SessionState
from ...errors import AgendaSimError
from ...learning.learner import Arrays, Learner, Saving
from ...learning.tally import Tally
from .folder import reading
from .migration import migrated_knowledge

_LEARNER, _DOMAIN = "learner/", "domain/"


class Mark(msgspec.Struct):
    """The moment of a checkpoint."""

    layouts: int
    setup: str
    """The digest of the header, and of so many layouts."""
    events: int
    digest: str
    """Of so many events, those of tests included."""
    steps: int
    seconds: dict[str, float]
    session: SessionState | None = None
    """None where the run cannot carry on exactly from here."""


class Checkpoint(NamedTuple):
    """A learner's arrays, and the moment at which they were saved."""

    mark: Mark
    knowledge: Arrays
    tally: NDArray[Any] | None
    """That of the policy's bout, if the mark has a session."""
    statistics: Arrays = {}
    """Those that a user's environments keep."""

    def write(self, file: BinaryIO) -> None:
        arrays: dict[str, Any] = {_LEARNER + name: array for name, array in self.knowledge.items()}
        arrays |= {_DOMAIN + name: array for name, array in self.statistics.items()}
        arrays["mark"] = np.frombuffer(msgspec.json.encode(self.mark), np.uint8)
        if self.tally is not None:
            arrays["tally"] = self.tally
        np.savez(file, **arrays, checksum=_checksum(arrays))


def knowledge_of(learner: Learner) -> Arrays:
    """What `learner` saves, as plain arrays. A user's own need not be able to save itself."""
    saved = learner.save() if isinstance(learner, Saving) else {}
    arrays = {name: np.asarray(value) for name, value in saved.items()}
    for name, array in arrays.items():
        if array.dtype.hasobject:  # NumPy would pickle it
            raise AgendaSimError(
                f"a learner's save() should give plain arrays; {name!r} is not one"
            )
    return arrays


def exact_state(session: Session) -> tuple[SessionState, Tally] | None:
    """The session's state, if a checkpoint taken now lets the run carry on exactly."""
    # A subclass may have state of its own, so it does not inherit the promise.
    exact = vars(type(session.learner)).get("exact_checkpoints") and session.plan.domain.restorable
    return session.save() if exact else None


def read_checkpoint(path: Path, format: int) -> Checkpoint | None:
    """The checkpoint at `path`, if there is one. `format` is that of its recording."""
    with reading(path):
        if not path.exists():
            return None
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            arrays = {name: np.asarray(array) for name, array in stored.items()}
        first_format = format == 1 and "checksum" not in arrays
        if not first_format and arrays.pop("checksum").tolist() != _checksum(arrays):
            raise ValueError("its arrays have changed since the run")
        mark = msgspec.json.decode(arrays.pop("mark").tobytes(), type=Mark)
        tally = arrays.pop("tally", None)
    knowledge, statistics = (
        {name.removeprefix(part): arrays[name] for name in arrays if name.startswith(part)}
        for part in (_LEARNER, _DOMAIN)
    )
    if first_format:
        return Checkpoint(
            msgspec.structs.replace(mark, session=None), migrated_knowledge(knowledge), None
        )
    return Checkpoint(mark, knowledge, tally, statistics)


def _checksum(arrays: Arrays) -> int:
    """It reveals damage. A learner must still check what it loads, as anyone can compute this."""
    checksum = 0
    for name in sorted(arrays):
        array = arrays[name]
        checksum = zlib.crc32(repr((name, array.dtype.descr, array.shape)).encode(), checksum)
        checksum = zlib.crc32(array.tobytes(), checksum)
    return checksum
