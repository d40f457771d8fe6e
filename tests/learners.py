"""The built-in learner on Gridworld, without the engine."""

import numpy as np

from agenda_domains.gridworld.domain import GridworldDomain
from agenda_sim.learning.settings import LearnerSettings
from agenda_sim.learning.tally import Stop, Tally
from agenda_sim.learning.td.learner import TDLearner

DOMAIN = GridworldDomain()


def learner_with(seed=0, **table):
    return TDLearner(DOMAIN, LearnerSettings.parse(table), seed)


def train(learner, task, steps, sources=None, **rules):
    learner.enter(task, sources)
    learner.train(tally := Tally(Stop(**rules)), steps)
    return tally


def table_of(learner, task):
    """Each cell's action values, by how far down and right of it the treasure lies."""
    game = DOMAIN.game(task)
    [treasure] = np.argwhere(game.grid == "T")
    return {
        tuple((treasure - cell).tolist()): learner.action_values(game, np.array([number]))
        for number, cell in enumerate(np.ndindex(game.grid.shape))
    }
