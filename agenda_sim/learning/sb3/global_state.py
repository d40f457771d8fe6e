"""Stable-Baselines3 draws on the global generators, so each learner swaps in states of its own."""

# ruff: noqa: NPY002

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

_in_use = threading.RLock()
"""Learners in one process take turns."""


class GlobalState:
    """The generators of Python, NumPy and torch, and torch's threads, whose count alters sums."""

    def __init__(self, seed: int) -> None:
        self._held: tuple[Any, ...] = (
            random.Random(seed).getstate(),
            np.random.RandomState(seed % 2**32).get_state(),
            torch.Generator().manual_seed(seed).get_state(),
            1,
        )

    @contextmanager
    def swapped_in(self) -> Iterator[None]:
        """A block in which this state is the global one."""
        with _in_use:
            self._swap()
            try:
                yield
            finally:
                self._swap()

    def _swap(self) -> None:
        python, numpy, tensors, threads = self._held
        self._held = (
            random.getstate(),
            np.random.get_state(),
            torch.get_rng_state(),
            torch.get_num_threads(),
        )
        random.setstate(python)
        np.random.set_state(numpy)
        torch.set_rng_state(tensors)
        torch.set_num_threads(threads)
