"""Asking the same questions with memory and without it."""
