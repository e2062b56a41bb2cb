"""The file: a ZIP with a manifest and, for each table, one JSON array a row."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel

from memoryportal.core.errors import Invalid

# Raise it when the layout changes, and keep reading the earlier ones. Migrations do not change it.
FORMAT = 1
MANIFEST = "manifest.json"
# What zipfile, json and pydantic raise for bytes that are not what they should be.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError)

Row = list[Any]


class Table(BaseModel):
    columns: list[str]
    rows: int


class Versioned(BaseModel):
    """What every format's manifest says."""

    format: int
    release: str


class Manifest(Versioned):
    made_at: AwareDatetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    last_ids: dict[str, int]


class Damaged(Invalid):
    def __init__(self) -> None:
        super().__init__(_("This file is no Memory Portal backup, or it is cut short or damaged."))


class TooNew(Invalid):
    def __init__(self, release: str) -> None:
        super().__init__(
            _("This backup is from a newer release (%(release)s). Upgrade, then restore it.")
            % {"release": release}
        )


def write_rows(archive: ZipFile, table: str, rows: Iterable[Row]) -> int:
    count = 0
    with archive.open(_member(table), "w", force_zip64=True) as member:
        for row in rows:
            member.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
            count += 1
    return count


class Backup:
    """An archive that has been read to its end, with every checksum and count right."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        with _reading():
            written = archive.read(MANIFEST)
            if (versioned := Versioned.model_validate_json(written)).format > FORMAT:
                raise TooNew(versioned.release)
            self.manifest = Manifest.model_validate_json(written)
        for name, table in self.manifest.tables.items():
            if sum(1 for _row in self.rows(name)) != table.rows:
                raise Damaged

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        columns = self.manifest.tables[table].columns
        with _reading(), self._archive.open(_member(table)) as member:
            for line in member:
                yield dict(zip(columns, json.loads(line), strict=True))


def looks_like_backup(path: Path) -> bool:
    with suppress(*_DAMAGE), ZipFile(path) as archive:
        return bool(Versioned.model_validate_json(archive.read(MANIFEST)))
    return False


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    with path.open("rb") as file:
        with _reading():
            archive = ZipFile(file)
        yield Backup(archive)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Damaged from error


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"
