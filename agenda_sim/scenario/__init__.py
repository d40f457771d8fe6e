"""Scenario files: from TOML to checked settings and tasks."""
