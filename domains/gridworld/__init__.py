"""Gridworld: reach the treasure past pits and fires."""
