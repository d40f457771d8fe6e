"""Temporal-difference learning with tables, linear weights and RBFs."""
