"""Scenario files, runs, recordings, comparisons and reports."""
