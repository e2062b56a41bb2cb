"""Puts a backup's rows into a database that has the same migrations."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Field, Model
from django.utils.translation import gettext as _

from memoryportal.backups import counters, schema
from memoryportal.backups.archive import Backup, Damaged
from memoryportal.core.errors import Invalid

BATCH = 1_000


@transaction.atomic
def replace_rows(backup: Backup) -> None:
    """Plain SQL, since saving models would send signals and stamp them with the present time."""
    apps = schema.models_after(backup.manifest.migrations)
    models = schema.backed_up(apps)
    expected = {name: set(schema.columns(model)) for name, model in models.items()}
    if expected != {name: set(table.columns) for name, table in backup.manifest.tables.items()}:
        raise Damaged

    @cache
    def type_id(name: str) -> Any:
        app_label, model = name.split(".")
        known_types = apps.get_model("contenttypes.ContentType")._base_manager
        return known_types.get_or_create(app_label=app_label, model=model)[0].pk

    def stored(field: "Field[Any, Any]", value: Any) -> Any:
        if value is not None and schema.names_content_type(field):
            return type_id(value)
        return field.get_db_prep_save(field.to_python(value), connection)

    try:
        for name, model in models.items():
            fields = schema.columns(model).items()
            rows = ([stored(f, row[column]) for column, f in fields] for row in backup.rows(name))
            _refill(model, rows)
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        reason = str(error).partition("\n")[0]  # further lines quote the row
        raise Invalid(
            _("The database refuses this backup's contents: %(reason)s") % {"reason": reason}
        ) from error
    except (ValidationError, TypeError, ValueError, OverflowError) as error:
        raise Damaged from error
    counters.advance_to(backup.manifest.last_ids)


def _refill(model: type[Model], rows: Iterable[list[Any]]) -> None:
    quote = connection.ops.quote_name
    table, names = quote(model._meta.db_table), list(map(quote, schema.columns(model)))
    insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    remaining = iter(rows)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")
        while batch := list(islice(remaining, BATCH)):
            cursor.executemany(insert, batch)
