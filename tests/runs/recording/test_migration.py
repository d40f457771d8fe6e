"""The folders beside this file were written by release 0.1.0. Never make them anew."""

import shutil
from pathlib import Path

from agenda_sim.runs.recording.reader import Recording, load
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.recording.resume import resume

UNBROKEN = "6245d95ae72f30db532c591e36b902cf6d8b73cf97ae1cfb5e967da6c75c9f8e"
"""The digest that release 0.1.0 gave the unfinished run, when nothing stopped it."""


def copy_of(name, folder):
    return shutil.copytree(Path(__file__).with_name(name), folder)


def test_an_unfinished_run_in_format_1_ends_as_it_would_have_then(folder, cli):
    assert resume(copy_of("format-1-unfinished", folder)).digest == UNBROKEN
    assert cli("replay", folder)[0] == 0
    assert resume(folder, budget_steps=2_000).digest == load(folder).digest
    assert cli("replay", folder)[0] == 0


def test_a_policy_that_has_changed_takes_over_where_the_record_ends(folder):
    before = list(Recording(copy_of("format-1-teacher", folder)).events())
    result = resume(folder)
    assert result.ending is not None
    assert list(Recording(folder).events())[: len(before)] == before
    assert Replay(Recording(folder)).play().digest == result.digest
