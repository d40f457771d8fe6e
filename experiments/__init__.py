"""The experiments behind docs/results.md.

Each module whose name has no leading underscore is one: its `main` runs it and prints the figures.
"""
