"""Runs and recordings, played in threads of their own for the screen."""
