import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import agenda_sim as sim
from agenda_domains.pacman import layout
from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.maps import grid_text


@st.composite
def mazes(draw):
    """Rows inside a border, some of which have a tunnel."""
    width = draw(st.integers(2, 8))
    insides = draw(st.lists(st.text("%. oG2", min_size=width, max_size=width), max_size=4))
    insides.insert(draw(st.integers(0, len(insides))), "P".ljust(width, "."))
    ends = [draw(st.sampled_from("%% .")) for _ in insides]
    wall = "%" * (width + 2)
    return [wall, *(end + row + end for end, row in zip(ends, insides, strict=True)), wall]


@given(
    mazes(),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from(["", "    ", "\t"]),
    st.sampled_from(["", " ", "   ", "\t"]),
    st.sampled_from(["", "\ufeff", "\n\n", "\ufeff\r\n"]),
    st.booleans(),
)
def test_a_maze_reads_the_same_however_it_was_saved(rows, newline, indent, trailing, head, trim):
    lines = [indent + ((row.rstrip() or row) if trim else row + trailing) for row in rows]
    text = head + newline.join(lines) + newline + trailing
    assert grid_text(layout.read_map(text)).split("\n") == rows


@given(mazes(), st.data())
def test_a_surplus_wall_on_one_row_is_dropped(rows, data):
    typed = list(rows)
    walled = [number for number, row in enumerate(rows) if row.endswith("%")]
    typed[data.draw(st.sampled_from(walled))] += "%"
    assert grid_text(layout.read_map("\n".join(typed))).split("\n") == rows


@given(st.text("%%%. oPG1\n\n\r\t\ufeff\x0c#é", max_size=40))
def test_any_text_is_refused_or_keeps_all_that_it_draws(text):
    try:
        read = grid_text(layout.read_map(text))
    except AgendaSimError:
        return
    assert [c for c in read if c in ".oPG1"] == [c for c in text if c in ".oPG1"]


def test_letters_may_be_in_either_case():
    assert grid_text(layout.read_map("%pOg.%")) == "%PoG.%"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "the map is empty"),
        ("%%%%\n%..%\n%%%%", "expected one Ms. Pac-Man .P., found 0"),
        ("%%%%%\n%P.P%\n%%%%%", "the second is at row 2, column 4"),
        ("%%%%\n%P#%\n%%%%", "row 2, column 3: .* found '#'"),
        ("%%%%%\n%P.%\n%%%%%", "row 2 has 4 cells, but row 1 has 5"),
        ("%%%%\n%P..%\n%%%%", "row 2 has 5 cells, but row 1 has 4"),
        ("%%%\n%P.%\n%..%\n%%%%", "row 1 has 3"),
        ("P" + "G" * 33, "at most 32 ghosts, found 33"),
        ("P" + "\n".join(["." * 100] * 41)[1:], "at most 4,000 cells that are not walls"),
        ("%%%%\n%P %\n%%%%", "no pill"),
        ("%%%%%%\n%P.%.%\n%%%%%%", "no way leads to row 2, column 5"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_maze_is_refused_with_its_cause(text, message):
    with pytest.raises(AgendaSimError, match=message):
        sim.load_scenario({"domain": "pacman", "target": {"map": text}})


def test_the_berkeley_layouts_have_their_known_counts_and_can_be_trained_on(reference_data):
    folder = reference_data / "layouts"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        target = {"map_file": str(folder / f"{name}.lay")}
        result = sim.run(
            {"domain": "pacman", "target": target},
            overrides={"agenda.budget_steps": 3_000, "evaluation.episodes": 1},
        )
        assert expected.items() <= result.scenario.target.descriptor.items()
        assert result.tasks["target"].episodes > 0
