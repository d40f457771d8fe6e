import pytest
from small_runs import grids

from agenda_sim.runs.recording import recorder
from agenda_sim.runs.runner import run


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def recorded(folder):
    """The result of a finished run, whose recording is in `folder`."""
    return run(grids(), out=folder)


@pytest.fixture
def eager_checkpoints(monkeypatch):
    """A checkpoint before every slice."""
    monkeypatch.setattr(recorder, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(recorder, "_CHECKPOINT_SHARE", float("inf"))
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.fixture
def contents():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir()}
