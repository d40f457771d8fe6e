"""Real processes, really killed."""

import random
import signal
import subprocess
import sys
import time

import pytest

from agenda_sim.errors import AgendaSimError
from agenda_sim.runs.recording.resume import resume
from agenda_sim.runs.runner import run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

SETTINGS = {"agenda.budget_steps": 1_500_000, "agenda.bout_steps": 5_000}
MAIN = """
from agenda_sim.cli.app import main
from agenda_sim.runs.recording import recorder
import resource, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
recorder.CHECKPOINT_SECONDS, recorder._CHECKPOINT_SHARE = 0, 0.7  # mostly in mid-write
main()
"""


@pytest.fixture(scope="module")
def digest():
    return run("gridworld-search", overrides=SETTINGS).digest


def start(folder, limit=2**30):
    arguments = ["resume", folder]
    if not folder.exists():
        arguments = ["run", "gridworld-search", "--out", folder]
        arguments += [f"--set={key}={value}" for key, value in SETTINGS.items()]
    command = [sys.executable, "-c", MAIN.format(limit=limit), *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def wait_for(process, folder, size):
    events = folder / "events.jsonl"
    while not events.exists() or events.stat().st_size < size:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.mark.slow
def test_a_run_survives_being_killed_again_and_again(folder, digest):
    for size in sorted(random.Random(5).sample(range(1_000, 200_000), 3)):
        with start(folder) as process:
            wait_for(process, folder, size)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    assert resume(folder).digest == digest


def test_ctrl_c_says_how_to_go_on_and_until_then_no_other_process_writes(folder, digest):
    with start(folder) as process:
        wait_for(process, folder, 30_000)
        process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(AgendaSimError, match="another process is writing"):
                resume(folder)
        finally:
            process.send_signal(signal.SIGINT)
            process.send_signal(signal.SIGCONT)
        assert f"agenda-sim resume {folder}" in process.stderr.read()
    assert process.returncode == 130
    assert resume(folder).digest == digest


def test_a_full_disk_gives_a_message_and_a_recording_that_resumes(folder, digest):
    with start(folder, limit=100_001) as process:
        said = process.stderr.read()
    assert process.returncode == 2
    assert said.startswith(f"error: cannot write the recording {folder}: File too large")
    assert resume(folder).digest == digest
