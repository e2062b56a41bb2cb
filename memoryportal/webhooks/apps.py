from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "memoryportal.webhooks"

    def ready(self) -> None:
        from memoryportal.webhooks import receivers  # noqa: F401
