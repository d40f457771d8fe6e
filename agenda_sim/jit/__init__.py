"""Compiling with numba, and every use of its internals."""
