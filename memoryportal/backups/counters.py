"""The last id that each table gave out. Vaults and clients remember ids, so none is used twice."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import connection

_POSTGRESQL_SEQUENCES = """
    SELECT owner.relname, sequence.oid, COALESCE(pg_sequence_last_value(sequence.oid), 0)
    FROM pg_class sequence
    JOIN pg_depend ON objid = sequence.oid AND classid = 'pg_class'::regclass
    JOIN pg_class owner ON owner.oid = refobjid AND refclassid = 'pg_class'::regclass
    WHERE sequence.relkind = 'S' AND pg_table_is_visible(owner.oid)
"""


def last_ids() -> dict[str, int]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_SEQUENCES)
            return {table: last for table, _sequence, last in cursor.fetchall()}
        if not connection.introspection.table_names():
            return {}
        cursor.execute("SELECT name, seq FROM sqlite_sequence")
        return dict(cursor.fetchall())


def advance_to(wanted: Mapping[str, int]) -> None:
    """Counters only ever go up."""
    present, tables = last_ids(), connection.introspection.table_names()
    behind = {t: last for t, last in wanted.items() if t in tables and last > present.get(t, 0)}
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_SEQUENCES)
            for table, sequence, _last in cursor.fetchall():
                if table in behind:
                    cursor.execute("SELECT setval(%s::oid, %s)", [sequence, behind[table]])
        else:
            for table, last in behind.items():
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


@contextmanager
def preserved() -> Iterator[None]:
    """To alter a SQLite table, Django builds a new one, which counts on from its highest row."""
    before = last_ids()
    try:
        yield
    finally:
        advance_to(before)
