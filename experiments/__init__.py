"""The learning experiments behind docs/results.md.

Each module whose name has no leading underscore is one. Its `main` returns Markdown by name.
"""
