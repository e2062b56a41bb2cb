"""The tables as they were after a given set of migrations."""

from collections.abc import Iterable
from typing import Any

from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

# An app's label and a migration's name.
Step = tuple[str, str]

# These describe running processes and sign-ins, not memory. Everything else is backed up.
LEFT_OUT = {
    "axes",
    "background.heartbeat",
    "contenttypes",
    "django_q",
    "sessions",
    "workspaces.allowance",
}


def applied() -> set[Step]:
    return set(MigrationRecorder(connection).applied_migrations())


def shipped() -> set[Step]:
    return set(MigrationLoader(None).graph.nodes)


def unknown(steps: Iterable[Step]) -> set[Step]:
    """Those that only a later release can have made."""
    loader = MigrationLoader(None)
    squashed = {step for squash in loader.replacements.values() for step in squash.replaces}
    return set(steps) - set(loader.graph.nodes) - squashed


def models_after(steps: Iterable[Step]) -> Apps:
    return MigrationLoader(None).project_state(sorted(set(steps) & shipped())).apps


def build(steps: set[Step]) -> None:
    """Give an empty database the tables of an earlier release."""
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(
        [], [step for step in everything if (step[0].app_label, step[0].name) in steps]
    )


def migrate_forward() -> None:
    call_command(migrate.Command(), interactive=False, verbosity=0)


def backed_up(apps: Apps) -> dict[str, type[Model]]:
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed
        and not model._meta.proxy
        and LEFT_OUT.isdisjoint({model._meta.app_label, model._meta.label_lower})
    }


def columns(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    fields = model._meta.local_fields
    return {field.column: field for field in fields if field.column and not field.generated}


def names_content_type(field: "Field[Any, Any]") -> bool:
    """These are stored by name. Their ids differ between portals, and processes cache them."""
    target = field.related_model
    return isinstance(target, type) and target._meta.label_lower == "contenttypes.contenttype"
