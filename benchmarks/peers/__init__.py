"""One job, tabular Q-learning on `workload.toml`, as others would write it."""
