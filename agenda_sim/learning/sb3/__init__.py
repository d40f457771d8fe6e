"""Deep learners on Stable-Baselines3. Its modules need the `deep` extra."""
