"""Measurements of speed and of learning."""
