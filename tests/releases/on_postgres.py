"""`python -m tests.releases.on_postgres FOLDER` adds what a release writes on PostgreSQL.

The release is whichever `memoryportal` is on PYTHONPATH. It restores the folder's backup, so both
databases give the same answers.
"""

import gzip
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.opening import BACKUP, POSTGRES_BACKUP, POSTGRES_DUMP
from tests.support import postgres
from tests.support.portal import Portal


def main(target):
    with TemporaryDirectory() as folder, postgres.Server() as server:
        portal = Portal(folder, DATABASE_URL=(database := server.new_database()))
        portal.command("restore", target / BACKUP)
        portal.command("backup", target / POSTGRES_BACKUP)
        dump = [postgres.find_binaries() / "pg_dump", "--no-owner", "--inserts", database]
        # Without psql's own commands and comments, so that any client can load it.
        lines = subprocess.check_output(dump).splitlines(keepends=True)
        plain = b"".join(line for line in lines if not line.startswith((b"\\", b"--")))
        (target / POSTGRES_DUMP).write_bytes(gzip.compress(plain, mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
