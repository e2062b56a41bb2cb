"""The client's own source, as files to install and as one file to download."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

ENTRY = b"""\
import gc
import os
import sys

if sys.version_info < (3, 9):
    sys.exit("memoryctl needs Python 3.9 or later.")
sys.path.append(os.path.dirname(os.path.abspath(__file__)))

from memoryportal.client.__main__ import main

if sys.argv[1:2] == ["hook"]:
    # A session waits for it. Collecting garbage and tidying up would add a fifth to its time.
    gc.disable()
    os._exit(main())
sys.exit(main())
"""


@cache
def build() -> bytes:
    """A zipapp whose bytes depend on the source alone."""
    buffer = io.BytesIO()
    buffer.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sources().items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            # Not compressed: zlib's output differs between its builds.
            archive.writestr(member, content)
    return buffer.getvalue()


def sources() -> dict[str, bytes]:
    modules = [
        module
        for package in ("client", "formats")
        for module in _modules(
            resources.files(f"memoryportal.{package}"), f"memoryportal/{package}"
        )
    ]
    return {"__main__.py": ENTRY, "memoryportal/__init__.py": b"", **dict(sorted(modules))}


def _modules(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _modules(entry, f"{prefix}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{prefix}/{entry.name}", entry.read_bytes()
