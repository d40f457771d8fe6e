"""A function that can stop part-way and carry on later, where something else owns the loop."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from .interrupts import Stopped


class Pausable:
    """A function on a thread of its own, which runs only while `resume` waits for it."""

    def __init__(
        self, function: Callable[[], object], hurry: Callable[[], object] = lambda: None
    ) -> None:
        """`hurry` is called on Ctrl-C, to make the function reach a `pause` or its end soon."""
        self._hurry = hurry
        self.ended = False
        self._go: SimpleQueue[bool] = SimpleQueue()
        self._paused: SimpleQueue[BaseException | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=(function,), daemon=True)
        self._thread.start()

    def resume(self) -> None:
        """Let the function run to its next `pause` or its end, and raise whatever it raises."""
        if self.ended:
            raise RuntimeError("training has ended or been interrupted, and cannot go on")
        self._go.put(True)
        try:
            error = self._paused.get()
        except KeyboardInterrupt:
            self._hurry()
            self.close()  # it must not be left running behind the caller's back
            raise
        if error is not None:
            raise error

    def pause(self) -> None:
        """Wait for the next `resume`. The function calls this; it raises `Stopped` on `close`."""
        self._paused.put(None)
        self._wait()

    def close(self) -> None:
        """End the function at its `pause`."""
        self._go.put(False)
        if self._thread is not threading.current_thread():
            self._thread.join()

    def _wait(self) -> None:
        if not self._go.get():
            raise Stopped

    def _run(self, function: Callable[[], object]) -> None:
        failure = None
        try:
            self._wait()
            function()
        except BaseException as error:
            failure = error
        self.ended = True
        self._paused.put(failure)
