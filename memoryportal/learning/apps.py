from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "memoryportal.learning"

    def ready(self) -> None:
        from memoryportal.learning import receivers  # noqa: F401
