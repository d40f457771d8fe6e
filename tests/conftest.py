from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def reference_data():
    """Other people's data, which the project may not ship. Tests that need it skip without it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data is not here")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `agenda-sim` in this process, and give its exit status, stdout and stderr."""
    from agenda_sim.cli.app import main

    def invoke(*arguments):
        monkeypatch.setattr("sys.argv", ["agenda-sim", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return (stopped.value.code, *capsys.readouterr())

    return invoke
