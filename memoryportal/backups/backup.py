"""Writes a backup of the database as it is, whichever release last migrated it."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.db.models import Field, Model
from django.utils import timezone

from memoryportal.backups import counters, schema
from memoryportal.backups.archive import FORMAT, MANIFEST, Manifest, Row, Table, write_rows
from memoryportal.backups.files import whole_or_absent


def back_up(path: Path) -> Manifest:
    with whole_or_absent(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive, _snapshot():
        steps, made_at = schema.applied(), timezone.now()
        apps = schema.models_after(steps)
        known_types = apps.get_model("contenttypes.ContentType")._base_manager.all()
        type_names = {known.pk: f"{known.app_label}.{known.model}" for known in known_types}
        tables = {
            name: Table(
                columns=list(schema.columns(model)),
                rows=write_rows(archive, name, _rows(model, type_names)),
            )
            for name, model in schema.backed_up(apps).items()
        }
        manifest = Manifest(
            format=FORMAT,
            release=version("memoryportal"),
            made_at=made_at,
            migrations=sorted(steps),
            tables=tables,
            last_ids={name: last for name, last in counters.last_ids().items() if name in tables},
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every table at one moment. Unlike `atomic` on SQLite, it keeps no writer waiting."""
    mode = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {mode}")
        try:
            yield
        finally:
            cursor.execute("COMMIT")  # a rollback would break a cursor that is still open


def _rows(model: type[Model], type_names: dict[int, str]) -> Iterator[Row]:
    def plain(field: "Field[Any, Any]", instance: Model) -> Any:
        value = field.value_from_object(instance)
        if value is not None and schema.names_content_type(field):
            return type_names[value]
        is_json = value is None or isinstance(value, int | float | str)
        return value if is_json else field.value_to_string(instance)

    fields = schema.columns(model).values()
    for instance in model._base_manager.order_by("pk").iterator():
        yield [plain(field, instance) for field in fields]
