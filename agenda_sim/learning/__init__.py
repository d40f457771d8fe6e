"""Learners, stop rules and transfer."""
