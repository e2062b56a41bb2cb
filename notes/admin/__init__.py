from notes.admin import activity, notes, proposals, runs

__all__ = ["activity", "notes", "proposals", "runs"]
