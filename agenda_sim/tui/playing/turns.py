"""Keeping apart the runs of a user's code, which may seed and draw on the global generators."""

# ruff: noqa: NPY002

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


class Turn:
    """A block in which one thread has the global generators to itself, in states of its own.

    The states last from one block to the next. Without `locks`, it does nothing.
    """

    def __init__(self, locks: "tuple[threading.Lock, threading.Lock] | None" = None) -> None:
        self._locks = locks
        self._states = random.getstate(), np.random.get_state()

    @classmethod
    def first(cls, needed: bool) -> "Turn":
        """The turn of a new group of threads. It does nothing unless it is `needed`."""
        return cls((threading.Lock(), threading.Lock()) if needed else None)

    def another(self) -> "Turn":
        """A turn in the same group, which starts from the states that this one holds."""
        turn = Turn(self._locks)
        turn._states = self._states
        return turn

    def __enter__(self) -> None:
        if self._locks:
            queue, turn = self._locks
            with queue:  # or else a thread could take its turn again before one that waits
                turn.acquire()
            self._swap()

    def __exit__(self, *_: object) -> None:
        if self._locks:
            self._swap()
            self._locks[1].release()

    @contextmanager
    def given_up(self) -> Iterator[None]:
        """A block within the turn, in which other threads may take theirs."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def _swap(self) -> None:
        (python, numpy), self._states = self._states, (random.getstate(), np.random.get_state())
        random.setstate(python)
        np.random.set_state(numpy)
