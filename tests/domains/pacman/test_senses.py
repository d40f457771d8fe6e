import networkx as nx
import numpy as np
import pytest

from agenda_domains.environments import make_env
from agenda_domains.pacman import layout
from agenda_sim.tasks import rules

UP, DOWN, LEFT, RIGHT = range(4)
COMB = "%P..o.X....%", "%%%.%.%.%.%%"
"""Junctions at columns 3, 5, 7 and 9, each with a dead end below it."""


def sees(env, action):
    """Pills, power pills, dangerous ghosts and edible ones, each by depth."""
    block = env.game.observe(env.state).reshape(4, 17)[action]
    assert block[16] == 1
    counts = block[:16].reshape(4, 4)
    return [(counts[0] * [16, 32, 64, 128]).tolist(), *counts[1:].tolist()]


def test_things_are_counted_by_the_segment_that_they_lie_in(maze):
    assert sees(maze(*COMB), RIGHT) == [[2, 2, 2, 3], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]


def test_a_move_into_a_wall_sees_only_the_dangers(maze):
    assert sees(maze(*COMB), UP) == [[0] * 4, [0] * 4, [0, 0, 1, 0], [0] * 4]


def test_a_cell_that_two_ways_lead_to_counts_once(maze):
    env = maze("%P....%", "%%.%%.%", "%%....%")
    assert sees(env, RIGHT)[0] == [1, 9, 0, 0]


def test_eaten_food_and_ghosts_in_the_lair_are_not_seen_and_edible_ghosts_are_prey(maze):
    env = maze("%Po.  X G%")
    env.step(RIGHT)
    assert sees(env, RIGHT) == [[1, 0, 0, 0], [0] * 4, [0] * 4, [1, 0, 0, 0]]
    assert sees(env, LEFT) == [[0] * 4] * 4


def test_pills_are_counted_across_many_words_of_cells(maze):
    env = maze("%P" + " . " * 60 + "%")
    assert sees(env, RIGHT)[0] == [60, 0, 0, 0]


def _key(world, state):
    return rules.key(world, state)


def test_a_table_tells_situations_apart_but_not_mazes(maze):
    def key(line):
        env = maze(line)
        return env.game.call(_key, env.state)

    assert key("%X P.%") == key("%%X   P ..%")
    assert len({key(line) for line in ("%X P.%", "%.P X%", "%. P.%", "% P.%", "%P.%")}) == 5


@pytest.mark.parametrize("name", ["temple", "small"])
def test_maze_distances_are_those_of_networkx(name):
    is_open = layout.builtin_maze(name) != "%"
    cells = list(map(tuple, np.argwhere(is_open).tolist()))
    graph = nx.grid_2d_graph(*is_open.shape, periodic=True).subgraph(cells)
    assert (
        make_env("pacman", maze=name).game.world.distances == nx.floyd_warshall_numpy(graph, cells)
    ).all()
