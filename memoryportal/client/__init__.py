"""memoryctl. It runs on Python 3.9 with the standard library alone."""
