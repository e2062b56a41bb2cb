"""A later release is made up by adding one migration to a copy of today's."""

import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.management import CommandError

from memoryportal.backups import counters, schema
from memoryportal.backups.archive import open_backup
from memoryportal.backups.restore import brought_up_to_date, scratch_database
from memoryportal.server.database import migrate_if_needed
from notes import migrations
from notes.deletion import delete_permanently
from notes.models import Note
from tests.releases.opening import load_dump, releases

LATER = """
from django.db import migrations, models

def measure(apps, schema_editor):
    apps.get_model("notes.Note").objects.update(size=models.functions.Length("text"))

class Migration(migrations.Migration):
    dependencies = [{last!r}]
    operations = [
        migrations.RenameField("note", "rationale", "reason"),
        migrations.AddField("note", "size", models.IntegerField(default=0)),
        migrations.RunPython(measure),
        migrations.CreateModel("Label", [("id", models.BigAutoField(primary_key=True))]),
    ]
"""


@pytest.fixture
def install_later_release(settings, tmp_path, monkeypatch):
    def install():
        package = shutil.copytree(Path(migrations.__file__).parent, tmp_path / f"m{uuid4().hex}")
        last = max(step for step in schema.shipped() if step[0] == "notes")
        (package / "9999_later.py").write_text(LATER.format(last=last))
        monkeypatch.syspath_prepend(tmp_path)
        settings.MIGRATION_MODULES = {"notes": package.name}

    return install


def test_a_later_release_migrates_a_backup_on_the_side(cast, run, tmp_path, install_later_release):
    cast.pin("Use tabs", kind="decision", rationale="They are shorter")
    deleted = cast.pin("Codename is bluefinch")
    delete_permanently(cast.admin.actor, deleted)
    install_later_release()
    run("backup", tmp_path / "backup.zip")

    with open_backup(tmp_path / "backup.zip") as old, brought_up_to_date(old) as new:
        assert "notes_label" in set(new.manifest.tables) - set(old.manifest.tables)
        [note] = new.rows("notes_note")
        assert (note["reason"], note["size"]) == ("They are shorter", 8)
        assert new.manifest.last_ids["notes_note"] == deleted
        assert "view_label" in [row["codename"] for row in new.rows("auth_permission")]
    assert Note.objects.get().rationale == "They are shorter"


def test_sqlite_is_copied_before_an_upgrade_and_refused_after_a_downgrade(
    db, run, tmp_path, settings, install_later_release
):
    settings.DATA_DIR = tmp_path
    with scratch_database(load_dump(releases()[-1], tmp_path)):
        last_ids = counters.last_ids()
        install_later_release()
        migrate_if_needed()
        migrate_if_needed()
        assert counters.last_ids()["notes_note"] == last_ids["notes_note"]

        [copy] = (tmp_path / "copies").iterdir()
        assert stat.S_IMODE(copy.stat().st_mode) == 0o600
        with closing(sqlite3.connect(copy)) as earlier:
            assert earlier.execute("SELECT rationale FROM notes_note").fetchall()

        settings.MIGRATION_MODULES = {}
        for command in (["serve"], ["backup", tmp_path / "b.zip"], ["migrate"]):
            with pytest.raises(CommandError, match=r"newer release.*notes\.9999_later"):
                run(*command)


def test_a_missing_or_ruined_database_is_not_backed_up(db, run, tmp_path):
    (tmp_path / "ruined").write_text("Not a database. " * 100)
    for name, said in (("missing", "no portal to back up"), ("ruined", "cannot be used")):
        with scratch_database(tmp_path / name), pytest.raises(CommandError, match=said):
            run("backup", tmp_path / "backup.zip")
    assert not (tmp_path / "backup.zip").exists()
