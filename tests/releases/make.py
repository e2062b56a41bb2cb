"""`python -m tests.releases.make` keeps what this version writes, for later ones to open.

Run it just before a release. It replaces this version's folder and touches no other.
"""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from memoryportal.core.text import digest
from tests.releases.opening import ANSWERS, BACKUP, DUMP, HERE, TOKEN, VAULT
from tests.support.portal import Portal, Rest

DELETE_PERMANENTLY = """
from memoryportal.workspaces.actor import Actor
from notes.deletion import delete_permanently
delete_permanently(Actor(Member.objects.get(user__username="demo")), {})
"""
# Passwords, and what a running worker says about its machine.
FORGET = """
UPDATE workspaces_user SET password = '!';
DELETE FROM background_heartbeat;
DELETE FROM django_q_ormq;
DELETE FROM django_q_task;
"""


def connect(portal):
    return closing(sqlite3.connect(portal.folder / "data/memoryportal.sqlite3", timeout=20))


def fill(portal):
    portal.command("demo")
    portal.command("addtoken", "demo", "--workspace", "demo", "--label", "laptop")
    with connect(portal) as database, database:
        database.execute("UPDATE workspaces_token SET digest = ?", [digest(TOKEN)])
    agent = Rest(portal.url, TOKEN)
    first = agent.add("Invoices are numbered by year.", kind="fact", resources=["card:SHOP-12"])
    agent.expect("PATCH", f"notes/{first['id']}", text="Invoices are numbered by month.", version=1)
    agent.add(
        "Faturalar ayın ilk günü kesilir 🧾", kind="fact", links=[first["id"]], quote="İlk gün"
    )
    message = {"id": "1", "text": "From now on, write dates in ISO form."}
    agent.post("messages", channel="chat", thread="dates", messages=[message])
    last = agent.add("This note is deleted permanently.", kind="fact")["id"]
    portal.command("shell", "-c", DELETE_PERMANENTLY.format(last))
    return agent, last


def answers(agent):
    paths = ["me", "notes?status=all&limit=1000", "topics", "conflicts", "projects"]
    paths += [f"notes/{note['id']}/history" for note in agent.expect("GET", paths[1])["results"]]
    return {path: agent.expect("GET", path) for path in paths}


def bundle_vault(portal, target):
    vault = portal.folder / "vault"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(portal.folder),
        "MEMORYPORTAL_URL": portal.url,
        "MEMORYPORTAL_TOKEN": TOKEN,
        "GIT_CONFIG_NOSYSTEM": "1",
        **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "demo"),
        **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "demo@example.com"),
    }
    options = {"env": environment, "check": True, "text": True, "stdout": subprocess.PIPE}
    sync = [portal.python, "-m", "memoryportal.client", "vault", "sync", vault, "--personal"]
    subprocess.run(sync, cwd=portal.folder, **options)
    subprocess.run(["git", "bundle", "create", "--quiet", target, "--all"], cwd=vault, **options)
    return subprocess.run(["git", "log", "--patch"], cwd=vault, **options).stdout


def main():
    with TemporaryDirectory() as folder:
        (made := Path(folder) / "made").mkdir()
        with Portal(folder, first_start=True) as portal:
            agent, last_note_id = fill(portal)
            vault_text = bundle_vault(portal, made / VAULT)
            recorded = {"last_note_id": last_note_id, "answers": answers(agent)}
        (made / ANSWERS).write_text(json.dumps(recorded, ensure_ascii=False) + "\n")
        with connect(portal) as database:
            database.executescript(FORGET)
            (made / DUMP).write_text("\n".join(database.iterdump()) + "\n")
        portal.command("backup", made / BACKUP)

        text = vault_text + (made / DUMP).read_text() + (made / ANSWERS).read_text()
        for private in (folder, str(HERE.parents[1]), f"{socket.gethostname()}:", TOKEN):
            assert private not in text, f"The files would hold {private}."
        target = HERE / version("memoryportal")
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(made, target, copy_function=shutil.copyfile)
    print(f"Wrote {target}.")


if __name__ == "__main__":
    main()
