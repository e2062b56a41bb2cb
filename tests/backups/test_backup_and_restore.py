import io
import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError
from django.db.models.signals import post_init

from memoryportal.backups import counters
from memoryportal.backups.archive import open_backup
from memoryportal.backups.backup import back_up
from memoryportal.backups.restore import scratch_database
from memoryportal.workspaces.models import Workspace
from notes.deletion import delete_permanently
from notes.models import Embedding, Note
from tests.support.made_up import password
from tests.support.portal import Portal
from tests.support.snapshots import everything


class Terminal(io.StringIO):
    def isatty(self):
        return True


def fill(cast):
    """Return the id of the newest note, which is deleted permanently."""
    pin = cast.pin("Dağıtım salı yapılır 🚀", topic="Code")
    cast.agent.add("Deploy on Fridays", conflicts_with=pin, run=cast.agent.run()["id"])
    personal = cast.agent.add('Mine, with a "quote"\u2028and a \\', scope="personal", kind="fact")
    cast.owner.by_hand.post(f"notes/{personal}/share", scope="workspace")
    Embedding.objects.create(note_id=pin, vector=bytes(range(256)), space="test")
    cast.owner.user.set_password(password())
    cast.owner.user.save()
    deleted = cast.pin("Codename is bluefinch")
    delete_permanently(cast.admin.actor, deleted)
    return deleted


def rewritten(content, member, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return result.getvalue()


def with_manifest(content, **changes):
    return rewritten(content, "manifest.json", lambda old: json.dumps(json.loads(old) | changes))


def test_a_restore_undoes_what_followed_and_keeps_a_copy_of_it(cast, run, tmp_path, monkeypatch):
    fill(cast)
    file, before = tmp_path / "backup.zip", everything()
    run("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    later = cast.pin("Written later")
    assert "Written later" in cast.agent.context()
    browser, revisions = cast.owner.browser, Workspace.objects.values_list("access_revision")
    cached_at = revisions.get()

    for stdin, said in ((io.StringIO("y\n"), "--yes"), (Terminal("\n"), "Nothing was replaced")):
        monkeypatch.setattr("sys.stdin", stdin)
        with pytest.raises(CommandError, match=said):
            run("restore", file)
    assert "Written later" in cast.agent.texts()

    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    run("restore", file)
    assert everything() == before
    assert revisions.get() != cached_at
    assert "Written later" not in cast.agent.context()
    assert browser.get("/").url.startswith("/login/")
    assert cast.pin("A new note") > later

    [kept] = (tmp_path / "copies").iterdir()
    with open_backup(kept) as backup:
        assert "Written later" in [row["text"] for row in backup.rows("notes_note")]


def test_a_bad_backup_changes_nothing(cast, run, tmp_path):
    fill(cast)
    file = tmp_path / "backup.zip"
    run("backup", file)
    cast.pin("Written later")
    good, before, notes = file.read_bytes(), everything(), "tables/notes_note.jsonl"
    flipped = bytearray(good)
    flipped[good.index(notes.encode()) + 100] ^= 1
    migrations = json.loads(zipfile.ZipFile(file).read("manifest.json"))["migrations"]

    for content, said in [
        (b"", "damaged"),
        (good[:-30], "cut short"),
        (flipped, "damaged"),
        (rewritten(good, notes, lambda rows: rows.partition(b"\n")[2]), "damaged"),
        (rewritten(good, notes, lambda rows: rows.replace(b'"20', b'"soon')), "damaged"),
        (rewritten(good, notes, lambda rows: rows.replace(b"[", b"[9")), "refuses"),
        (with_manifest(good, tables={}), "damaged"),
        (with_manifest(good, format=2, release="9.0", tables=None), r"newer release \(9.0\)"),
        (with_manifest(good, migrations=[*migrations, ["notes", "9999_later"]]), "newer release"),
    ]:
        file.write_bytes(content)
        with pytest.raises(CommandError, match=f"{said}.*Nothing was replaced"):
            run("restore", file, "--yes")
        assert everything() == before


def test_a_failed_backup_spares_what_was_there(cast, run, tmp_path):
    cast.pin("A note")
    (folder := tmp_path / "backups").mkdir()
    zipfile.ZipFile(other := folder / "photos.zip", "w").close()
    for path, said in ((other, "is no backup"), (folder / "missing/b.zip", "Cannot write")):
        with pytest.raises(CommandError, match=said):
            run("backup", path)
    run("backup", file := folder / "backup.zip")
    first = file.read_bytes()

    def interrupt(sender, **kwargs):
        if sender.__name__ == "Note":
            raise KeyboardInterrupt

    post_init.connect(interrupt)
    with pytest.raises(KeyboardInterrupt):
        run("backup", file)
    post_init.disconnect(interrupt)
    assert (sorted(folder.iterdir()), file.read_bytes()) == ([file, other], first)


@pytest.mark.live
def test_a_portal_moves_to_postgresql_and_back(cast, run, tmp_path, postgres_server, client):
    deleted = fill(cast)
    before, out, back = everything(), tmp_path / "out.zip", tmp_path / "back.zip"
    run("backup", out)
    url = postgres_server.new_database()
    nodes = [Portal(tmp_path, DATABASE_URL=url, MEMORYPORTAL_DATA_DIR=name) for name in "ab"]

    # The two share no folder, and reach the empty database together.
    with ThreadPoolExecutor() as pool:
        restoring = pool.submit(nodes[0].command, "restore", out)
        migrating = pool.submit(nodes[1].command, "migrate")
    assert "Restored" in restoring.result()
    assert "Running migrations" in migrating.result()
    nodes[1].command("backup", back)
    with open_backup(back) as backup:
        assert backup.manifest.last_ids["notes_note"] == deleted
        assert backup.manifest.tables["notes_note"].rows == Note.objects.count()

    run("flush", "--no-input")
    assert counters.last_ids().get("notes_note", 0) == 0
    cached_type = ContentType.objects.get_for_model(Note)
    run("restore", back)
    assert everything() == before
    assert ContentType.objects.get(app_label="notes", model="note") == cached_type
    assert len(cast.agent.texts()) == len(cast.admin.agent.texts()) + 1 == 2
    assert client.login(username="owner", password=password())
    assert cast.pin("A new note") > deleted


@pytest.mark.live
def test_a_backup_shows_one_moment_and_keeps_no_writer_waiting(portal, tmp_path, django_db_blocker):
    agent, file, written = portal.new_team().agent, tmp_path / "backup.zip", []
    first = agent.add("Before the backup", kind="fact")["id"]

    def write_between_tables(sender, **kwargs):
        if sender.__name__ in {"Note", "NoteEvent", "Source"} - set(written):
            written.append(sender.__name__)
            agent.add(f"Written while {sender.__name__} is read", kind="fact")

    post_init.connect(write_between_tables)
    with django_db_blocker.unblock(), scratch_database(portal.folder / "data/memoryportal.sqlite3"):
        back_up(file)
    post_init.disconnect(write_between_tables)
    assert len(written) == 3
    with open_backup(file) as backup:
        notes = {row["id"] for row in backup.rows("notes_note")}
        assert max(notes) == first
        assert notes == {row["note_id"] for row in backup.rows("notes_noteevent")}
        assert notes == {row["note_id"] for row in backup.rows("notes_source")}
