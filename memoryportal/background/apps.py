from django.apps import AppConfig


class BackgroundConfig(AppConfig):
    name = "memoryportal.background"

    def ready(self) -> None:
        from memoryportal.background import email  # noqa: F401
