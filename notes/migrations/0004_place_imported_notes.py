"""Notes that were imported from instruction files get their file and its order."""

import re
from typing import Any

from django.db import migrations

INSTRUCTION_FILE = re.compile(
    r"(?:^|/)(?:(?:claude|agents|gemini)(?:\.\w+)?\.md|\.cursorrules|[^/]*\.mdc"
    r"|\.claude/rules/.+|\.github/(?:copilot-instructions\.md|instructions/.+))$",
    re.IGNORECASE,
)


def place_imported_notes(apps: Any, schema_editor: Any) -> None:
    notes, sources = (apps.get_model("notes", name).objects for name in ("Note", "Source"))
    seen = set()
    for note_id, channel, file, line in list(
        sources.order_by("pk").values_list("note", "channel", "place", "spot")
    ):
        is_first = note_id not in seen
        seen.add(note_id)
        if is_first and channel == "file" and line.isdecimal() and INSTRUCTION_FILE.search(file):
            position = min(int(line), 10**6)
            notes.filter(pk=note_id).update(file=file, position=position, instructs=True)


class Migration(migrations.Migration):
    dependencies = [("notes", "0003_paths_ends_and_files")]
    operations = [migrations.RunPython(place_imported_notes, migrations.RunPython.noop)]
