"""Keeps what a release gives to laptops and programs: python -m tests.releases.client_side FOLDER

Run it with that release's code on the path.
"""

import json
import os
import sys
import zipfile
from pathlib import Path

from tests.releases.names import public_names
from tests.releases.opening import CLIENT, HERE, IMPORTED, NAMES

SAMPLE = (HERE / "imported.md").read_text(encoding="utf-8")
FILES = {"AGENTS.md": SAMPLE, "web/AGENTS.md": "# Web\n\n- Tabs\n- Run `pnpm test`\n"}


def keep(folder):
    import memoryportal
    from memoryportal.client import bundle
    from memoryportal.imports import readers

    with zipfile.ZipFile(folder / CLIENT, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in bundle.sources().items():
            archive.writestr(name, content)
    items = [item for item in readers.read(FILES) if hasattr(item, "text")]
    notes = [{"file": item.file, "line": item.line, "text": item.text} for item in items]
    names = public_names(Path(memoryportal.__file__).parents[1])
    for name, value in ((IMPORTED, notes), (NAMES, names)):
        rows = value.items() if isinstance(value, dict) else value
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (folder / name).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    keep(Path(sys.argv[1]))
