"""The reference pages keep up with the code."""

import importlib
import json
import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from agenda_sim.engine.events import Event
from agenda_sim.scenario.policy_catalog import builtin_policies
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.scenario.schema import ScenarioFile

DOCS = Path(__file__).parents[2] / "docs"
SCENARIOS = (DOCS / "scenarios.md").read_text("utf-8")
NOT_TEACHERS = {"auto", "curriculum", "scratch", "search", "sequence", "uniform", "walk"}
DEFAULTS = ScenarioFile.parse({"domain": "any", "expect": {}}).model_dump()


@pytest.mark.parametrize("table", [name for name, keys in DEFAULTS.items() if type(keys) is dict])
def test_the_scenario_reference_gives_every_key_and_its_default(table):
    assert f"`[{table}" in SCENARIOS
    for key, default in DEFAULTS[table].items():
        section = SCENARIOS.split(f"## `[{table}]`")[1].split("\n## ")[0]
        (cell,) = re.findall(rf"^\| `{key}` \|([^|]*)\|", section, re.MULTILINE)
        if default not in (None, []) and type(default) is not dict:
            assert cell.strip(" `") == json.dumps(default)


def test_the_scenario_references_examples_load():
    tasks, ranges, targets, policies = map(
        tomllib.loads, re.findall(r"```toml\n(.*?)```", SCENARIOS, re.DOTALL)
    )
    names = [task.name for task in load_scenario(tasks).graph.pool]
    assert names == ["w6-p0", "w6-p3", "w8-p0", "w8-p3", "corner"]
    assert [len(test.levels) for test in load_scenario(ranges).tests] == [100]
    assert load_scenario(targets).targets[1].descriptor["pits"] == 3
    assert load_scenario(policies).for_policy("auto").file.learner.alpha == 1


@pytest.mark.parametrize("teacher", sorted({*builtin_policies()} - NOT_TEACHERS))
def test_the_policies_page_gives_every_option_of_a_teacher_and_its_default(teacher):
    page = (DOCS / "policies.md").read_text("utf-8")
    module = importlib.import_module(f"agenda_sim.policies.{teacher.replace('-', '_')}")
    for key, default in module.Options().model_dump().items():
        (cell,) = re.findall(rf"^\| `{key}` \|([^|]*)\|", page, re.MULTILINE)
        assert re.search(rf"(`{teacher}`|all): {default}\b", cell)


@pytest.mark.parametrize("kind", get_args(Event))
def test_the_format_of_recordings_gives_every_event_and_its_fields(kind):
    fields = ", ".join(f"`{field}`" for field in kind.__struct_fields__[1:])
    row = f"| `{kind.__name__.lower()}` | {fields} |"
    assert row in (DOCS / "recordings.md").read_text("utf-8")
