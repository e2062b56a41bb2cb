"""A throw-away PostgreSQL. `python -m tests.support.postgres COMMAND…` runs a command beside it."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg


def find_binaries():
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = installed[-1] if installed else shutil.which("initdb")
    return Path(initdb).parent if initdb else None


class Server:
    def __init__(self, options=""):
        self.options = options

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="memoryportal-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._call("initdb", "-U", "portal", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} {self.options}"
        self._call("pg_ctl", "start", "--wait", "-l", "log", "-o", options)

    def crash(self):
        """Stop without a checkpoint, so that the next start has to recover."""
        self._call("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        first = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
        first.suspend()
        others = first.children()
        try:
            for process in others:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in (*others, first):
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def new_database(self):
        name, address = f"portal_{uuid4().hex}", f"postgres://portal@127.0.0.1:{self.port}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    def _call(self, program, *arguments):
        command = [find_binaries() / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL
        )


if __name__ == "__main__":
    if not find_binaries():
        sys.exit("PostgreSQL is not installed (Debian: apt-get install postgresql).")
    with Server("-c fsync=off") as server:
        environment = os.environ | {"TEST_DATABASE_URL": server.new_database()}
        status = subprocess.run(sys.argv[1:], env=environment).returncode
    sys.exit(status)
