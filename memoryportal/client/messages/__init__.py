"""Sending what a person typed, at tier full."""
