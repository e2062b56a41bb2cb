"""Backups that open on either database, and in every later release."""
