"""A learner of your own: Monte Carlo control, for observations that are whole numbers.

agenda-sim run frozen_lake.toml --set learner.algorithm=my_learner.py:MonteCarlo
"""

import numpy as np

import agenda_sim as sim


class MonteCarlo:
    def __init__(self, domain, settings, seed):
        self.domain, self.settings = domain, settings
        self.rng = np.random.default_rng(seed)
        self.q = None

    def enter(self, task, sources):
        self.env = self.domain.make_env(task)
        self.env.reset(seed=int(self.rng.integers(2**31)))
        if self.q is None:
            self.q = np.zeros((self.env.observation_space.n, self.env.action_space.n))

    def train(self, tally, steps):
        """Play one whole episode, however many `steps` are asked for."""
        state, info = self.env.reset()
        trail, terminated, truncated = [], False, False
        while not (terminated or truncated):
            explore = self.rng.random() < self.settings.epsilon or not self.q[state].any()
            action = self.rng.integers(self.q.shape[1]) if explore else self.act(state)
            after, reward, terminated, truncated, info = self.env.step(action)
            trail.append((state, action, reward))
            state = after

        to_come = 0.0
        for state, action, reward in reversed(trail):
            to_come = reward + self.settings.gamma * to_come
            error = to_come - self.q[state, action]
            self.q[state, action] += self.settings.alpha * error
            tally.add_steps(1, abs(error))
        tally.add_episode(sum(reward for *_, reward in trail), len(trail), info["is_success"])

    def act(self, observation):
        return int(self.q[observation].argmax())

    def evaluate(self, task, episodes, seed):
        return sim.play_greedily(self.domain.make_env(task), self.act, episodes, seed)

    def save(self):
        return {} if self.q is None else {"q": self.q}

    def load(self, arrays, tasks):
        self.q = arrays.get("q")
