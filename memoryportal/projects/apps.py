from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "memoryportal.projects"

    def ready(self) -> None:
        from memoryportal.projects import receivers  # noqa: F401
