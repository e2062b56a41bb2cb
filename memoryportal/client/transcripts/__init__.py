"""Finds what a person typed in an agent's transcript. When in doubt, a line is left out."""
