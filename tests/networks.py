"""Small networks on small games, for the tests of `learning/networks`."""

import numpy as np

from agenda_sim.learning.catalog import make_learner
from agenda_sim.learning.settings import LearnerSettings
from agenda_sim.learning.tally import Stop, Tally
from agenda_sim.tasks.catalog import find_domain

ALGORITHMS = "actor-critic", "q-learning"
GRID = find_domain("gridworld")()
NEAR = GRID.map_task("near", "S.T\n.P.")
FAR = GRID.map_task("far", "S...\n.P..\n...T")
TASKS = {task.name: task for task in (NEAR, FAR)}
SMALL = {"environments": 5, "rollout_steps": 7, "target_every_steps": 30, "memory_steps": 100}


def new_learner(algorithm, domain=GRID, seed=0, network=SMALL, **settings):
    table = {"algorithm": algorithm, "values": "network", "network": network} | settings
    return make_learner(domain, LearnerSettings.parse(table), seed)


def train(learner, *slices, stop=None):
    tally = Tally(stop or Stop())
    for steps in slices:
        learner.train(tally, steps)
    return tally


def same_arrays(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)
