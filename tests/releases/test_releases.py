"""What any release wrote must open whole. Never mend a failure by making its folder again."""

import gzip
import json
import subprocess

import psycopg
import pytest
from django.core.management import call_command

from memoryportal.backups.restore import scratch_database
from memoryportal.server.database import migrate_if_needed
from memoryportal.workspaces.models import User
from notes.models import NoteEvent, Run
from tests.releases.opening import (
    ANSWERS,
    BACKUP,
    POSTGRES_BACKUP,
    POSTGRES_DUMP,
    TOKEN,
    VAULT,
    load_dump,
    releases,
)
from tests.support.cast import Api
from tests.support.portal import Portal, Rest
from tests.vault.desk import Desk, InProcess


@pytest.fixture(params=releases(), ids=lambda folder: folder.name)
def release(request, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return request.param


def as_far_as(then, now):
    """Today's answer without the fields that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(then[name], now[name]) for name in then if name in now}
    if isinstance(then, list) and isinstance(now, list):
        return [*map(as_far_as, then, now), *now[len(then) :]]
    return now


def check_whole(release, tmp_path):
    recorded, agent = json.loads((release / ANSWERS).read_text()), Api(TOKEN)
    subprocess.run(["git", "clone", "--quiet", release / VAULT, tmp_path / "vault"], check=True)
    vault = Desk(tmp_path.resolve() / "vault", person=None)
    names = vault.names()
    assert vault.sync(portal=InProcess(agent), personal=True) == 0
    assert vault.names() == names != []

    for path, then in recorded["answers"].items():
        assert as_far_as(then, agent.send("GET", path).json()) == then, path

    note = agent.results("notes", q="invoices numbered by month")[0]
    vault.edit(note["id"], "by month", "by week")
    assert vault.sync(portal=InProcess(agent)) == 0
    assert agent.note(note["id"])["text"] == "Invoices are numbered by week."
    assert agent.add("Written by a later release") > recorded["last_note_id"]


def test_its_database_opens_with_its_vault(db, release, tmp_path):
    with scratch_database(load_dump(release, tmp_path)):
        migrate_if_needed()
        check_whole(release, tmp_path)


@pytest.mark.parametrize("backup", [BACKUP, POSTGRES_BACKUP])
def test_its_backup_opens_with_its_vault(transactional_db, release, tmp_path, backup):
    """Into the database that the tests run on, and CI runs them on both."""
    call_command("restore", release / backup)
    check_whole(release, tmp_path)


@pytest.mark.live
def test_its_postgresql_database_is_migrated_and_served(release, postgres_server, tmp_path):
    recorded, database = json.loads((release / ANSWERS).read_text()), postgres_server.new_database()
    with psycopg.connect(database) as connection:
        connection.execute(gzip.decompress((release / POSTGRES_DUMP).read_bytes()))
    with Portal(tmp_path, flags=["--web-only"], DATABASE_URL=database) as portal:
        agent = Rest(portal.url, TOKEN)
        for path, then in recorded["answers"].items():
            assert as_far_as(then, agent.expect("GET", path)) == then, path
        assert agent.add("Written by a later release")["id"] > recorded["last_note_id"]


def test_its_database_shows_in_the_admin(db, release, tmp_path, client):
    with scratch_database(load_dump(release, tmp_path)):
        migrate_if_needed()
        client.force_login(
            User.objects.get(username="demo"), "django.contrib.auth.backends.ModelBackend"
        )
        edited = NoteEvent.objects.get(kind="edited").note_id
        run = Run.objects.latest("pk").pk
        for page, words in {
            "": "Use pnpm",
            f"notes/note/{edited}/history/": "by year.</del> → <ins>Invoices are numbered by month",
            f"notes/run/{run}/change/": "It was held, because it contradicted a pinned note.",
            "notes/note/?q=DAGITIM": "Dağıtım salı",
            "workspaces/project/": "storefront",
        }.items():
            assert words in client.get(f"/w/demo/manage/{page}").text, page
