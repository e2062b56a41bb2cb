"""A project's state, kept in its own repository."""
