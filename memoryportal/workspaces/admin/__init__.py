from memoryportal.workspaces.admin import changes, people, settings

__all__ = ["changes", "people", "settings"]
