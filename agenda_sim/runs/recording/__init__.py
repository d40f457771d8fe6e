"""Recordings: keeping a run in a folder, and opening, replaying and resuming it."""
