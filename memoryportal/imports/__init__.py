"""Turns Markdown files into notes: a preview first, then through the gate."""
