"""The agenda engine and its events."""
