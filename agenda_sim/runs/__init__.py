"""One run, its result and its recording."""
