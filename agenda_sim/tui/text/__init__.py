"""The words and colours of the UI."""
