from django.apps import apps
from django.contrib.contenttypes.models import ContentType

from memoryportal.backups import schema

RENEWED = {"revision", "access_revision", "epoch"}


def everything():
    """Each backed-up table's rows, read without the code that makes backups."""
    type_names = {known.pk: known.natural_key() for known in ContentType.objects.all()}

    def comparable(name, value):
        if name == "content_type_id":
            return type_names.get(value)
        return bytes(value) if isinstance(value, memoryview) else value

    return {
        table: [
            {name: comparable(name, value) for name, value in row.items() if name not in RENEWED}
            for row in model._base_manager.order_by("pk").values()
        ]
        for table, model in schema.backed_up(apps).items()
    }
