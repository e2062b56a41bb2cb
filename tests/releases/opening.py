"""What the maker of a release's folder and its tests agree on."""

import sqlite3
from contextlib import closing
from pathlib import Path

from memoryportal.core.secrets import TOKEN_PREFIX

HERE = Path(__file__).parent
DUMP, BACKUP, VAULT, ANSWERS = "database.sql", "backup.zip", "vault.bundle", "answers.json"
CLIENT, IMPORTED, NAMES = "memoryctl.pyz", "imported.jsonl", "names.jsonl"
COMMANDS, POSTGRES_DUMP, POSTGRES_BACKUP = "commands.jsonl", "postgres.sql.gz", "postgres.zip"
# The one token that works in every folder. It is an agent's, of the demo's admin.
TOKEN = TOKEN_PREFIX + "0" * 40


def releases():
    return sorted(path for path in HERE.glob("[0-9]*") if path.is_dir())


def load_dump(release, folder):
    path = folder / "memoryportal.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((release / DUMP).read_text())
    return path
