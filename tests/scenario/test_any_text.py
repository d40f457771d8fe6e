"""Any text gives a value or the product's own error."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agenda_sim.errors import AgendaSimError
from agenda_sim.scenario.builtin import write_starter
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.scenario.tables import leaves

MAPS = {
    "gridworld": "S.P.\n.F..\n...T",
    "blockdude": ".....\n.....\n>B.#E\n#####",
    "pacman": "%%%%%%\n%P .o%\n G%.. \n%%%%%%",
}


@st.composite
def edited(draw, text):
    """`text` after a few slips of the hand. Wholly random text would never get past line 1."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        typed = draw(st.text(sorted(set(text) | set(" \t\r\n")), max_size=2) | st.text(max_size=2))
        text = text[:at] + typed + text[at + draw(st.integers(0, 2)) :]
    return text


@pytest.mark.parametrize("domain", MAPS)
@given(data=st.data())
def test_any_text_is_a_map_or_is_refused(domain, data):
    text = data.draw(edited(MAPS[domain]) | st.text())
    with suppress(AgendaSimError):
        scenario = load_scenario({"domain": domain, "target": {"map": text}, "derive": False})
        game, size = scenario.domain.game(scenario.target), scenario.target.descriptor
        rows = game.to_map(game.first_state()).split("\n")
        assert (len(rows), len(rows[0])) == (size["height"], size["width"])


@given(data=st.data())
def test_any_text_is_a_scenario_or_is_refused(tmp_path_factory, data):
    path = write_starter(tmp_path_factory.mktemp("text") / "mine.toml", None)
    lines = [line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines()]
    text = data.draw(edited("\n".join(filter(None, lines))) | st.text())
    path.write_bytes(text.encode())
    with suppress(AgendaSimError):
        assert load_scenario(path).tasks[-1].name == "target"


KEYS = [key for key, _ in leaves(load_scenario("gridworld-search").table)]
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 2, 10**30, 0.5, float("inf"), "", "target", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=3,
)


@given(st.sampled_from([*KEYS, "target.map", "target.map_file", "target.name"]), VALUES)
def test_any_value_of_any_key_is_taken_or_refused(key, value):
    with suppress(AgendaSimError):
        assert load_scenario("gridworld-search", {key: value}).tasks[-1].name == "target"
