"""Agenda policies, which use only what a user's policy can.

Each module whose name has no leading underscore is a policy: the function of the same name.
"""
