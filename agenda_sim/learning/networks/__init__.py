"""Neural learners that run compiled: PPO and DQN, on one network and one way of playing."""
