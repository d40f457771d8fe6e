"""The UI's costs, measured on the real command in a pseudo-terminal.

python -m benchmarks.ui                # speed, keys, idling, quitting and the race's pace
python -m benchmarks.ui --memory 10    # memory over ten minutes flat out
"""

import argparse
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import termios
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from agenda_sim.runs.runner import Run
from agenda_sim.scenario.scenario import load_scenario

SCENARIO = "gridworld-search"
RACE = "gridworld-race", "--race"
ENDLESS = "--set", f"agenda.budget_steps={10**13}"
SIZE = 40, 120
FLAT_OUT_SECONDS = 8
PAIRS = 3


class Terminal:
    """A command of the UI, and the text that it has written since the last key."""

    def __init__(self, arguments: tuple[str, ...], spool: str) -> None:
        self._ours, self._theirs = pty.openpty()
        termios.tcsetwinsize(self._theirs, SIZE)
        self._modes = termios.tcgetattr(self._theirs)
        self._output, self._grown = b"", threading.Condition()
        self._spool = spool
        self.process = psutil.Popen(
            [sys.executable, "-m", "agenda_sim", *arguments],
            stdin=self._theirs,
            stdout=self._theirs,
            stderr=self._theirs,
            env=os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "TMPDIR": spool},
        )
        threading.Thread(target=self._read, daemon=True).start()

    def press(self, keys: str, until: str = "") -> float:
        """The seconds from pressing `keys` until the screen shows `until`."""
        with self._grown:
            self._output, started = b"", time.perf_counter()
            os.write(self._ours, keys.encode())
            if not self._grown.wait_for(lambda: until.encode() in self._output, timeout=300):
                raise TimeoutError(f"{keys!r} did not bring {until!r}")
        return time.perf_counter() - started

    def cpu_seconds(self) -> float:
        """The CPU time that it has used."""
        return sum(self.process.cpu_times()[:2])

    def quit(self) -> tuple[float, bool]:
        """The seconds that it takes, and whether the terminal is restored and nothing is left."""
        children, started = self.process.children(recursive=True), time.perf_counter()
        self.press("q", until="\x1b[?1049l")
        status = subprocess.Popen.wait(self.process)
        restored = termios.tcgetattr(self._theirs) == self._modes
        left = os.listdir(self._spool) or any(child.is_running() for child in children)
        return time.perf_counter() - started, status == 0 and restored and not left

    def _read(self) -> None:
        with suppress(OSError):
            while chunk := os.read(self._ours, 1 << 16):
                with self._grown:
                    self._output = self._output[-(1 << 17) :] + chunk
                    self._grown.notify()


@contextmanager
def opened(*arguments: str) -> Iterator[Terminal]:
    """`agenda-sim` with these arguments, in a terminal. It is ended afterwards."""
    with tempfile.TemporaryDirectory() as spool:
        terminal = Terminal(arguments, spool)
        try:
            yield terminal
        finally:
            with suppress(psutil.NoSuchProcess):
                terminal.process.kill()


@contextmanager
def watching(*arguments: str) -> Iterator[Terminal]:
    """The UI with these arguments, once it has compiled the game and begun to play."""
    with opened("tui", *arguments) as terminal:
        terminal.press("", until="is ahead" if "--race" in arguments else "Training on")
        yield terminal


def headless(steps: int) -> tuple[float, float]:
    """Seconds of clock and of CPU."""
    run = Run(load_scenario(SCENARIO, {"agenda.budget_steps": steps}))
    clock, cpu = time.perf_counter(), time.process_time()
    run.play()
    return time.perf_counter() - clock, time.process_time() - cpu


def flat_out() -> None:
    """Print the speed of a watched run, as a share of that of a headless one."""
    headless(10**6)
    steps = int(FLAT_OUT_SECONDS * 10**7 / headless(10**7)[1])
    by_clock, by_cpu = [], []
    for _ in range(PAIRS):
        clock, cpu = headless(steps)
        with watching(SCENARIO, "--set", f"agenda.budget_steps={steps}") as terminal:
            time.sleep(1)
            before = terminal.cpu_seconds()
            by_clock.append(clock / terminal.press("f", until="finished"))
            by_cpu.append(cpu / (terminal.cpu_seconds() - before))
    for name, shares in (("the clock", by_clock), ("CPU time", by_cpu)):
        spread = f"{min(shares):.0%}–{max(shares):.0%}"
        print(f"flat out, by {name}: {statistics.median(shares):.0%} of headless ({spread})")


def keys_and_rest(name: str, *arguments: str) -> None:
    """Print how quickly keys are answered, what a pause costs, and how long quitting takes."""
    print(f"{name}:")
    with watching(SCENARIO, *ENDLESS, *arguments) as terminal:
        terminal.press("f", until="flat out")
        answers = {" ": "paused", "  ": "flat out", "m": "Task space", "mm": "Task graph"}
        delays = []
        for _ in range(10):
            for keys, shown in answers.items():
                time.sleep(0.23)
                delays.append(1000 * terminal.press(keys[0], until=shown))
        median, worst = statistics.median(delays), max(delays)
        print(f"  a key, flat out: {median:.0f} ms in the median, {worst:.0f} ms at worst")

        terminal.press(" ", until="paused")
        time.sleep(1)
        before = terminal.cpu_seconds()
        time.sleep(10)
        print(f"  paused: {(terminal.cpu_seconds() - before) / 10:.1%} of a core")

        terminal.press(" ", until="flat out")
        seconds, clean = terminal.quit()
        print(f"  quitting: {seconds:.2f} s, {'leaving nothing' if clean else 'NOT CLEAN'}")


def default_pace() -> None:
    """Print how long the race of `make run` lasts."""
    with watching(*RACE) as terminal:
        before, seconds = terminal.cpu_seconds(), terminal.press("", until="finished")
        share = (terminal.cpu_seconds() - before) / seconds
        print(f"gridworld-race, left alone: {seconds:.0f} s, on {share:.0%} of a core")


def memory(minutes: int) -> None:
    """Print the memory of a run that goes flat out, once a minute."""
    with watching(SCENARIO, *ENDLESS) as terminal:
        terminal.press("f", until="flat out")
        for minute in range(1, minutes + 1):
            time.sleep(60)
            print(f"minute {minute}: {terminal.process.memory_info().rss / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=int, metavar="MINUTES")
    if minutes := parser.parse_args().memory:
        memory(minutes)
    else:
        flat_out()
        keys_and_rest("one run")
        keys_and_rest("a race", "--race")
        default_pace()
