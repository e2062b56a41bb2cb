"""Each write of a note stamps it, so that a process can ask which notes changed."""

from typing import Any

from django.db import models
from django.db.models.expressions import RawSQL

from memoryportal.workspaces import locks
from memoryportal.workspaces.models import Workspace


class StampField(models.BigIntegerField):
    """The `last_change` that its workspace had when the row was last written."""

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        return stamp("%s", vars(model_instance)["workspace_id"])


def stamp(workspace_sql: str, *params: object) -> RawSQL:
    # A write without the lock has begun no change, and so belongs to the next one.
    ahead = int(not locks.is_changing())
    table = Workspace._meta.db_table
    return RawSQL(f"SELECT last_change + {ahead} FROM {table} WHERE id = {workspace_sql}", params)
