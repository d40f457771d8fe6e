"""The panels. Each draws on a `Canvas`, and none knows a game or starts a run."""
