"""The examples, and the code in the README and the docs, run as a reader runs them."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import agenda_sim as sim

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
DEEP = ROOT / "docs" / "deep.md"  # its code needs the extra, so the deep learners' tests run it
CHEAPLY = {
    "compare": "--seeds 2 --tune-seeds 1",
    "optimize": "--seeds 1 --rounds 0 --check-seeds 2",
}
FIRM_ICE = {"target.slip": 0, "pool.slip": [0]}


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting workers takes seconds
    yield
    for name in "mine", "my_learner":
        sys.modules.pop(name, None)


QUICK_PAGES = "README.md", "tutorial.md", "policies.md", "recordings.md"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=() if page.name in QUICK_PAGES else pytest.mark.slow)
        for page in PAGES
        if page != DEEP
    ],
)
def test_the_code_of_a_page_runs(page, cli):
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', text, re.M | re.S)
    assert len(blocks) == text.count("```") / 2
    for language, file, code in blocks:
        if file:
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(re.sub(r"seeds=\d+", "seeds=2", code), {"__name__": "__main__"})
        elif language == "sh":
            for command, *arguments in _headless_commands(code):
                status, _, errors = cli(command, *arguments, *CHEAPLY.get(command, "").split())
                assert status == 0, errors


def _headless_commands(code):
    for line in re.findall(r"^agenda-sim ([^|>\n]*)", code, re.M):
        words = shlex.split(line, comments=True)
        if words and words[0] not in ("tui", "play", "edit"):
            yield words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / file if file else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_ten_line_policy_climbs_to_the_threshold():
    result = sim.run("gridworld-agenda", "my_policy.py:climb")
    assert result.reached
    sizes = [result.graph.task(name).states for name in result.bouts.columns()["task"]]
    assert len(sizes) > 3
    assert sizes == sorted(set(sizes))


def test_the_one_file_domain_is_learned():
    assert sim.run(ROOT / "examples" / "corridor.toml").reached


def test_the_plain_loop_learns_a_way_across_the_lake():
    loop = runpy.run_path("training_loop.py")
    assert loop["coach"].result.reached
    assert loop["q"][0].max() > 0


def test_the_learner_is_recorded_and_then_acts():
    overrides = {**FIRM_ICE, "target.holes": 0, "learner.algorithm": "my_learner.py:MonteCarlo"}
    assert sim.run("frozen_lake.toml", overrides=overrides, out="kept").reached
    agent = sim.load("kept", trust=True).agent()
    assert sim.play_greedily(agent.env, agent.act, 1, seed=0).success_rate == 1


@pytest.mark.parametrize("policy", ["walk", "curriculum"])
def test_frozen_lake_is_learned_through_its_sources(policy):
    result = sim.run("frozen_lake.toml", policy, overrides=FIRM_ICE)
    assert result.reached
    assert result.tasks["h0-s0"].successes > 0


def test_search_prefers_a_lake_without_holes():
    overrides = {"agenda.budget_steps": 40_000, "agenda.success_rate": None}
    result = sim.run("frozen_lake.toml", "search", overrides=overrides)
    assert result.tasks[result.best_paying].descriptor["holes"] < 10


@pytest.mark.parametrize("policy", ["search", "walk", "curriculum"])
@pytest.mark.slow
def test_minigrid_is_played_and_won(policy):
    short = {"agenda.budget_steps": 1_200, "agenda.bout_steps": 400}
    result = sim.run("minigrid.toml", policy, overrides=short)
    assert result.total_steps == 1_200
    assert sum(task.successes for task in result.tasks.values()) > 0


@pytest.mark.slow
def test_ppo_trains_on_fresh_minigrid_levels_and_is_tested_on_others():
    short = {"agenda.budget_steps": 2_100, "game.cap_steps": 20}
    result = sim.run("minigrid_levels.toml", overrides=short)
    assert [tested[-1].step for tested in result.tested.values()] == [2_100, 2_100]
