"""The task graph, transfer potential and the curriculum generator. No learning."""
