"""The copy of the client that hooks run, unpacked so that Python keeps its bytecode."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from pathlib import Path

from memoryportal.client import bundle, home
from memoryportal.client.files import write_whole
from memoryportal.client.sessions.storage import WAITING


def launcher() -> Path:
    return home.folder() / "memoryctl"


def is_current() -> bool:
    return all(_holds(path, content) for path, content in _files().items())


def install() -> None:
    home.prepare()
    files = _files()
    for path, content in files.items():
        if not _holds(path, content):
            write_whole(path, content, mode=0o700 if path == launcher() else 0o600)
    for stale in set((home.folder() / "client").rglob("*.py")) - set(files):
        stale.unlink()


def remove() -> None:
    folder = home.folder()
    if folder.is_dir():
        shutil.rmtree(folder.resolve())
    if folder.is_symlink():
        folder.unlink()


def _holds(path: Path, content: bytes) -> bool:
    runnable = path != launcher() or os.access(path, os.X_OK)
    return path.is_file() and runnable and path.read_bytes() == content


def _files() -> dict[Path, bytes]:
    copy = home.folder() / "client"
    files = {copy / name: content for name, content in bundle.sources().items()}
    # Not a virtual environment's Python, which goes when its project does.
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    # -I keeps a repository's modules and PYTHON variables out. -S saves time.
    files[launcher()] = os.fsencode(
        "#!/bin/sh\n"
        # This hook follows every tool call, and seldom has text waiting.
        'if [ "$2" = session-rest ]; then\n'
        f"  for file in {shlex.quote(Path(home.location(WAITING)).as_posix())}/*; do break; done\n"
        '  [ -e "$file" ] || exec cat >/dev/null\n'
        "fi\n"
        f"python={shlex.quote(python.as_posix())}\n"
        '[ -x "$python" ] || python=python3\n'
        f'exec "$python" -I -S {shlex.quote((copy / "__main__.py").as_posix())} "$@"\n'
    )
    if os.name == "nt":
        script = f'@"{python}" -I -S "%~dp0client\\__main__.py" %*\r\n'
        files[launcher().with_suffix(".cmd")] = script.encode("oem", "replace")
    return files
