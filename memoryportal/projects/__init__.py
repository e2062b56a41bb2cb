"""Each project's thin card, and the log that points back to its repository."""
