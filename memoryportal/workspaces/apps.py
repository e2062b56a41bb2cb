from django.apps import AppConfig


class WorkspacesConfig(AppConfig):
    name = "memoryportal.workspaces"

    def ready(self) -> None:
        from memoryportal.workspaces import receivers  # noqa: F401
