"""What the commands say about recordings and replays."""

import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.text import Text

from ..engine import events
from ..runs.expectations import Expectation
from ..runs.recording.folder import HEADER
from ..runs.recording.header import Header, versions
from ..scenario.toml_text import printable
from .output import err, out


@contextmanager
def resumable(folder: Path | None, policy: str | None) -> Iterator[None]:
    """On Ctrl-C, say how to continue the recording in `folder`."""
    try:
        yield
    except KeyboardInterrupt:
        if folder is not None and (folder / HEADER).exists():
            own = ["--policy", policy] if policy and ":" in policy else []
            command = shlex.join(["agenda-sim", "resume", str(folder), *own])
            err.print(f"Interrupted. To continue: {command}", soft_wrap=True)
        raise


def decision_printer() -> events.Listener:
    """A listener that prints a line for each bout and evaluation, with the policy's reason."""
    reason = ""

    def show(event: events.Event) -> None:
        nonlocal reason
        if isinstance(event, events.Explained):
            reason = event.reason
        elif isinstance(event, events.Bout | events.Evaluated):
            did = f"stop: {event.stop}" if isinstance(event, events.Bout) else "evaluation"
            earned = "–" if event.mean_return is None else f"{event.mean_return:,.1f}"
            mix = event.tasks if isinstance(event, events.Bout) else {}
            where = f"{len(mix)} tasks" if len(mix) > 1 else event.task
            line = f"{event.step - event.steps:>11,}  {where}: {event.steps:,} steps ({did})"
            print(printable(f"{line}, return {earned}" + (reason and f" · {reason}")))
            reason = ""

    return show


def show_expectations(judged: Sequence[Expectation]) -> None:
    """Print whether each key of `[expect]` was met."""
    out.print("" if judged else "\nThe scenario has no [expect] table, so nothing was checked.")
    for key, expected, found, met in judged:
        verdict = ("ok    ", "green") if met else ("FAILED", "bold red")
        wanted, got = (json.dumps(value, ensure_ascii=False) for value in (expected, found))
        out.print(Text.assemble(verdict, f"  expect.{key} = {wanted}, found {got}"), soft_wrap=True)


def show_difference(difference: Exception, header: Header, network: bool) -> None:
    """Print where a replay differs, and what may be the cause."""
    err.print(f"The replay does not agree: {difference}", soft_wrap=True)
    for name, here in versions().items():
        if header.versions.get(name, here) != here:
            err.print(f"It was recorded with {name} {header.versions[name]}; this is {here}.")
    if network:
        err.print("If it was recorded on another processor, that one may round differently.")
