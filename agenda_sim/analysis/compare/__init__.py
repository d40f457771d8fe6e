"""Comparisons of policies over many seeds and scenarios."""
