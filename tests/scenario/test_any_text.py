"""Any valid text gives the right value, and any other text a value or the product's own error."""

from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from agenda_sim.errors import AgendaSimError
from agenda_sim.scenario.builtin import write_starter
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.scenario.tables import leaves, nested, parse_assignments
from agenda_sim.tasks.space import Range

MAPS = {
    "gridworld": "S.P.\n.F..\n...T",
    "blockdude": ".....\n.....\n>B.#E\n#####",
    "pacman": "%%%%%%\n%P .o%\n G%.. \n%%%%%%",
}
VALID = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**63 - 1),
        "description": st.text(st.characters(exclude_categories=["Cs"]), max_size=9),
        "learner.alpha": st.floats(1e-9, 1),
        "learner.algorithm": st.sampled_from(["sarsa", "q-learning"]),
        "agenda.budget_steps": st.integers(1, 10**15),
        "sources.stop": st.sampled_from(["cap", "share"]),
        "target.width": st.integers(8, 30),
        "pool.height.min": st.integers(8, 10),
        "pool.height.max": st.integers(11, 14),
    }
)


def any_case(draw, text):
    return draw(st.sampled_from([str.lower, str.upper, str.title]))(text)


@st.composite
def edited(draw, text):
    """`text` after a few slips of the hand. Wholly random text would never get past line 1."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        typed = draw(st.text(sorted(set(text) | set(" \t\r\n")), max_size=2) | st.text(max_size=2))
        text = text[:at] + typed + text[at + draw(st.integers(0, 2)) :]
    return text


def taken_and_refused(inputs, read):
    """Give `read` many `inputs`. It must take some of them, and refuse others."""
    taken = []

    @given(inputs)
    def attempt(given_input):
        taken.append(False)
        with suppress(AgendaSimError):
            read(given_input)
            taken[-1] = True

    attempt()
    assert 3 <= sum(taken) <= len(taken) - 3


@given(VALID, st.data())
def test_any_valid_setting_is_read_from_a_file_and_from_the_command_line(
    tmp_path_factory, settings, data
):
    words = {
        key: any_case(data.draw, settings[key]) for key in ("learner.algorithm", "sources.stop")
    }
    typed = {any_case(data.draw, key): value for key, value in (settings | words).items()}
    path = tmp_path_factory.mktemp("valid") / "mine.toml"
    path.write_text(tomli_w.dumps(nested(typed) | {"domain": "gridworld"}), encoding="utf-8")
    lines = [key + tomli_w.dumps({"v": value})[1:].strip() for key, value in typed.items()]
    overridden = load_scenario({"domain": "gridworld"}, parse_assignments(lines))
    for scenario in load_scenario(path), overridden:
        found = dict(leaves(scenario.table))
        plain = [key for key in settings if not key.startswith(("target", "pool"))]
        assert [found[key] for key in plain] == [settings[key] for key in plain]
        assert scenario.target.descriptor["width"] == settings["target.width"]
        heights = Range(settings["pool.height.min"], settings["pool.height.max"])
        assert scenario.space.axes == {"height": heights}


@pytest.mark.parametrize("domain", MAPS)
def test_any_text_is_a_map_or_is_refused(domain):
    def read(text):
        scenario = load_scenario({"domain": domain, "target": {"map": text}, "derive": False})
        game, size = scenario.domain.game(scenario.target), scenario.target.descriptor
        rows = game.to_map(game.first_state()).split("\n")
        assert (len(rows), len(rows[0])) == (size["height"], size["width"])

    taken_and_refused(edited(MAPS[domain]), read)


def test_any_text_is_a_scenario_or_is_refused(tmp_path):
    path = write_starter(tmp_path / "mine.toml", None)
    lines = [line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines()]

    def read(text):
        path.write_bytes(text.encode())
        assert load_scenario(path).tasks[-1].name == "target"

    taken_and_refused(edited("\n".join(filter(None, lines))), read)


def test_any_value_of_any_key_is_taken_or_refused():
    keys = [key for key, _ in leaves(load_scenario("gridworld-search").table)]
    keys += ["target.map", "target.map_file", "target.name", "pool.pits.min", "policies.a.tasks"]
    values = st.recursive(
        st.sampled_from([None, True, -1, 0, 2, 10**30, 0.5, float("inf"), "", "target", "\0"]),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(keys), inner),
        max_leaves=3,
    )

    def read(setting):
        assert load_scenario("gridworld-search", dict([setting])).tasks[-1].name == "target"

    taken_and_refused(st.tuples(st.sampled_from(keys), values), read)
