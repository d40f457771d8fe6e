import json

import pytest

from agenda_sim.scenario.builtin import builtin_paths


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_starter_scenario_is_valid_and_meets_its_own_expectations(cli):
    assert cli("new")[0] == 0
    assert "is valid" in cli("check", "scenario.toml")[1]
    assert cli("replay", "scenario.toml")[0] == 0


def test_new_never_overwrites(cli, tmp_path):
    (tmp_path / "mine.toml").write_text("mine")
    assert cli("new", "mine")[0] == 2
    assert (tmp_path / "mine.toml").read_text() == "mine"


def test_new_copies_a_built_in_scenario(cli, tmp_path):
    cli("new", "a/b.toml", "--from", "blockdude-paper")
    assert (tmp_path / "a/b.toml").read_bytes() == builtin_paths()["blockdude-paper"].read_bytes()


def test_json_gives_the_file_written(cli):
    assert json.loads(cli("new", "mine", "--json")[1]) == {"path": "mine.toml"}
