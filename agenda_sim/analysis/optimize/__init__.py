"""Searching for the best curriculum by simulation."""
