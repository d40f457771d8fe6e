"""The screens: each puts panels together, and gives them keys."""
