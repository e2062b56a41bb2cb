from typing import Any

from django.db import migrations

from memoryportal.judge.words import fold


def fold_notes(apps: Any, schema_editor: Any) -> None:
    notes = apps.get_model("notes.Note").objects.using(schema_editor.connection.alias)
    for pk, *words in notes.values_list("pk", "section", "text", "rationale"):
        notes.filter(pk=pk).update(folded=fold("\n".join(words)))


class Migration(migrations.Migration):
    dependencies = [("notes", "0006_admin")]
    operations = [migrations.RunPython(fold_notes, migrations.RunPython.noop)]
