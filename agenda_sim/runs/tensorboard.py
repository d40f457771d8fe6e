"""A run's curves as scalars for TensorBoard."""

import os
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..engine import events
from ..engine.curves import next_point
from ..errors import AgendaSimError
from ..extras import import_extra
from ..learning.tally import TaskFigures
from .result import Result

_FLUSH_SECONDS = 5


class TensorBoard:
    """A listener that writes a run's scalars into a folder, against its total steps."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._library = import_extra("tensorboardX", "tensorboard", "writing for TensorBoard")
        self._folder = Path(folder).expanduser().absolute()
        self._writer: Any = None
        self._bouts: dict[str, TaskFigures] = defaultdict(TaskFigures)
        """The training on each task since the last point."""
        self._next_point = 0

    @contextmanager
    def writing(self, result: Result) -> Iterator[None]:
        """A block in which the events of the run with that `result` are written."""
        self._result = result
        try:
            self._writer = self._library.SummaryWriter(
                str(self._folder),
                flush_secs=_FLUSH_SECONDS,
                filename_suffix=f".{secrets.token_hex(4)}",  # two runs may start in one second
            )
        except OSError as error:
            raise AgendaSimError(f"cannot write in {self._folder}: {error.strerror}") from None
        try:
            yield
        finally:
            self._write_training(result.total_steps)
            self._writer.close()
            self._writer = None

    def __call__(self, event: events.Event) -> None:
        if self._writer is None:
            return
        match event:
            case events.Checked():
                self._write_evaluation(f"targets/{event.task}", event)
            case events.Tested():
                self._write_evaluation(f"tests/{event.test}", event)
            case events.Point():
                self._writer.add_scalar("training/mean_return", event.mean_return, event.step)
            case events.Bout():
                for name, figures in event.by_task.items():
                    self._bouts[name] += figures
                if event.step >= self._next_point:
                    self._write_training(event.step)

    def _write_evaluation(self, tag: str, event: events.Checked | events.Tested) -> None:
        self._writer.add_scalar(f"{tag}/mean_return", event.mean_return, event.step)
        self._writer.add_scalar(f"{tag}/success_rate", event.success_rate, event.step)

    def _write_training(self, step: int) -> None:
        """Write the figures of the bouts since the last point, and the mean of each feature."""
        bouts, self._bouts = self._bouts, defaultdict(TaskFigures)
        self._next_point = next_point(step)
        if not (total := sum(bouts.values(), TaskFigures())).steps:
            return
        scalars = {"training/td_error": total.td_error}
        scalars |= {"training/success_rate": total.success_rate} if total.episodes else {}
        for feature in self._result.graph.target.descriptor:
            values: list[Any] = [self._result.tasks[name].descriptor[feature] for name in bouts]
            if not any(isinstance(value, str) for value in values):
                weighted = (
                    value * each.steps for value, each in zip(values, bouts.values(), strict=True)
                )
                scalars[f"features/{feature}"] = sum(weighted) / total.steps
        for tag, value in scalars.items():
            self._writer.add_scalar(tag, value, step)
