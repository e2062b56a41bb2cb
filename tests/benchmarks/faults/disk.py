"""A database on a small tmpfs that is really filled. Run as a module, this is the inner half."""

import ctypes
import errno
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, nullcontext
from pathlib import Path

import psycopg

from tests.support import postgres
from tests.support.nodes import faults
from tests.support.nodes.cluster import Visitor
from tests.support.portal import Portal, wait_until

# A mount namespace of our own: no other process sees the tmpfs, and it ends with ours.
NAMESPACE = ["unshare", "--user", "--map-user=1", "--map-group=1", "--keep-caps", "--mount"]
WORKER_TIMEOUT = 20


def check(folder, options):
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"]).returncode:
        raise RuntimeError("This part needs Linux's unshare and user namespaces.")
    for database in ("SQLite", "PostgreSQL"):
        (home := folder / database).mkdir()
        command = [*NAMESPACE, sys.executable, "-m", __name__, database, home]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        yield from (f"{database}: {line}" for line in done.stdout.splitlines())
        assert done.returncode == 0


def on_a_small_disk(database, home):
    (disk := home / "disk").mkdir()
    # The mount command insists on being root, which PostgreSQL must not be.
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.mount(b"tmpfs", bytes(disk), b"tmpfs", ctypes.c_ulong(0), b"size=64m"):
        raise OSError(ctypes.get_errno(), "No tmpfs could be mounted.")
    with postgres.Server() if database == "PostgreSQL" else nullcontext() as server:
        url = _database_on(disk, server) if server else f"sqlite:///{disk}/portal.sqlite3"
        timeout = str(WORKER_TIMEOUT)
        with Portal(home, DATABASE_URL=url, MEMORYPORTAL_WORKER_TIMEOUT=timeout) as portal:
            yield from fill_and_free(portal, disk, every_write_fails=not server)
        if not server:
            with closing(sqlite3.connect(disk / "portal.sqlite3")) as connection:
                assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            yield "integrity_check finds no damage"


def _database_on(disk, server):
    """Its tables only. With no room for its write-ahead log PostgreSQL stops, as in a crash."""
    url = server.new_database()
    address, _slash, name = url.rpartition("/")
    with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
        connection.execute(f"ALTER DATABASE {name} SET TABLESPACE small")
    return url


def fill_and_free(portal, disk, *, every_write_fails):
    team = portal.new_team(max_notes=10_000)
    run_id, pin = team.agent.post("runs")["id"], team.admin.add("Use pnpm, never npm")
    visitor = Visitor(portal.url, team).sign_in()
    with faults.Load([team.agent.another() for _ in range(4)]) as load:
        _fill(disk / "ballast")
        wait_until(lambda: load.answers.count("disk_full") > 20, "writes are refused")
        # PostgreSQL still takes rows that fit into a page it has, so which writes fail varies.
        if every_write_fails:
            _use_up_the_last_pages(team.agent)
            faults.writes_are_refused_and_reads_work(visitor, pin, run_id)
            yield "REST, MCP and pages say that the disk is full, and reading works in each"
        time.sleep(WORKER_TIMEOUT + 5)
        assert pin["text"] in team.agent.post("runs")["context"]
        (disk / "ballast").unlink()
        load.wait_for_more()
    assert set(load.recalls) == {201}
    yield f"no recall failed; {load.verify(team.agent, allowed=['disk_full'])}"
    wait_until(lambda: visitor.health()[1]["heartbeat_age"] in range(5), "the worker beats")
    assert "disk is full" in portal.log and "process died" not in portal.log
    assert "Traceback" not in portal.log
    faults.the_log_holds_no_text_or_token(portal.log, team)
    yield "with room again all resumed, and no process was restarted"


def _use_up_the_last_pages(api):
    """A small write can fit where a note did not."""
    wait_until(lambda: api.post("runs")["id"] == 0, "no run is recorded", pause=0)
    for number in range(20):
        api.send("PUT", f"resources/filler:{number}")


def _fill(path):
    with path.open("wb", buffering=0) as ballast:
        try:
            while True:
                ballast.write(bytes(65_536))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


if __name__ == "__main__":
    for line in on_a_small_disk(sys.argv[1], Path(sys.argv[2])):
        print(line, flush=True)
