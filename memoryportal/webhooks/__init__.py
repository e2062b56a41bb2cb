"""Tells a team's chat, or a program of theirs, what waits for an admin."""
