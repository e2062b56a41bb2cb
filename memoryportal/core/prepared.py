"""Queries that the ORM builds once. Building a small one takes ten times as long as running it."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row")
# Each length of a list has SQL of its own.
SHAPES_KEPT = 128


class _Blank(NamedTuple):
    number: int


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """For a function of numbers, strings, and lists of them, that returns a queryset.

    It is called with blanks, so it may only hand them to lookups, and must not read the clock.
    """

    @lru_cache(SHAPES_KEPT)
    def compiled(vendor: str, lengths: tuple[int, ...]) -> tuple[Any, Any, str, Any]:
        blanks = map(_Blank, count())
        queryset = build(*(RawSQL(", ".join(["%s"] * n), list(islice(blanks, n))) for n in lengths))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return queryset, compiler, sql, params

    @wraps(build)
    def run(*arguments: int | str | list[Any]) -> list[Row]:
        # NULL equals nothing, and so stands for an empty list.
        lists = [(each or [None]) if isinstance(each, list) else [each] for each in arguments]
        connection, values = connections[DEFAULT_DB_ALIAS], [v for each in lists for v in each]
        template, compiler, sql, params = compiled(connection.vendor, tuple(map(len, lists)))
        filled = [values[each.number] if isinstance(each, _Blank) else each for each in params]
        queryset, compiler = template.all(), copy(compiler)
        compiler.connection, compiler.as_sql = connection, lambda: (sql, filled)
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    return run
