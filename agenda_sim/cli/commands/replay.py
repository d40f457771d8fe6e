"""The `replay` command."""

from typing import Annotated

import typer

from ...errors import AgendaSimError
from ..options import Assignments, Json, PolicyName, Seed, Trust, open_for_policy


def command(
    source: Annotated[
        str, typer.Argument(metavar="DIR|SCENARIO", help="A recording's folder, or a scenario.")
    ],
    seed: Seed = None,
    policy: PolicyName = None,
    assignments: Assignments = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:
    """Verify a recording, or a scenario's [expect] table.

    The exit status is 0 if all agrees, and 1 if not.
    """
    from ...runs.recording.reader import is_recording

    if not is_recording(source):
        passed = _scenario(source, seed, policy, assignments, as_json)
    elif seed is not None or policy or assignments:
        raise AgendaSimError("a recording is replayed as it is, without --seed, --policy or --set")
    else:
        passed = _recording(source, trust, as_json)
    raise typer.Exit(0 if passed else 1)


def _scenario(
    name: str, seed: int | None, policy: str | None, assignments: list[str] | None, as_json: bool
) -> bool:
    from ...runs.expectations import expectations
    from ...runs.runner import Run
    from ..recording_view import decision_printer, show_expectations
    from ..result_view import show_result

    listeners = [] if as_json else [decision_printer()]
    result = Run(
        open_for_policy(name, assignments, policy), policy, seed, listeners=listeners
    ).play()
    judged = expectations(result)
    passed = all(each.met for each in judged)
    if as_json:
        show_result(result, True, agrees=passed, expect=[each._asdict() for each in judged])
    else:
        print()
        show_result(result, False)
        show_expectations(judged)
    return passed


def _recording(folder: str, trust: bool, as_json: bool) -> bool:
    from ...runs.progress import run_progress
    from ...runs.recording.reader import Recording
    from ...runs.recording.replay import Replay
    from ...runs.recording.script import Difference
    from ..compiling import announce_compiling
    from ..output import out
    from ..recording_view import show_difference
    from ..result_view import show_result

    announce_compiling()
    recording = Recording(folder, trust)
    try:
        with run_progress() as callback:
            replay = Replay(recording, callbacks=[callback])
            result = replay.play()
    except Difference as difference:
        network = recording.scenario.file.learner.values == "network"
        show_difference(difference, recording.header, network)
        if as_json:
            show_result(replay.result, True, agrees=False, first_difference=difference.number)
        return False
    replay.check_files()
    show_result(result, as_json, agrees=True)
    if not as_json:
        out.print(f"\nAll {result.event_count:,} events agree with the recording.", style="green")
    return True
