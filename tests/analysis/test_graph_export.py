import networkx as nx
import pytest

NAME = r'say "<hi>" & \n'
SCENARIO = f"""
domain = "gridworld"
target = {{ width = 6, height = 4, pits = 0, fires = 0 }}
tasks = [{{ name = "spare", width = 2 }}, {{ name = '{NAME}', width = 3 }}]
curriculum.edges = [['{NAME}', "target"]]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "line.toml").write_text(SCENARIO)
    return tmp_path / "line.toml"


def test_graphml_holds_descriptors_distances_and_the_curriculum(cli, path):
    graph = nx.parse_graphml(cli("graph", path, "--graphml")[1])
    assert dict(graph.nodes(data="width")) == {"spare": 2, NAME: 3, "target": 6}
    assert list(dict(graph.nodes(data="role")).values()) == ["candidate", "source", "target"]
    assert {(a, b): (e["distance"], e["curriculum"]) for a, b, e in graph.edges(data=True)} == {
        ("spare", NAME): (0.25, False),
        (NAME, "target"): (0.75, True),
    }


def test_dot_draws_arrows_only_for_the_curriculum_and_quotes_names(cli, path):
    edges = [line.strip() for line in cli("graph", path, "--dot")[1].splitlines() if "->" in line]
    assert edges == [
        r'"spare" -> "say \"<hi>\" & \\n" [dir=none, color=gray80, constraint=false];',
        r'"say \"<hi>\" & \\n" -> "target" [style=bold];',
    ]
