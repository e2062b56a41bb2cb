"""Finds rows that hold every typed word, whatever its case and diacritics.

Unlike the search by meaning it gives nothing that is merely close, so all that it finds can be
changed at once.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db.models import F, Lookup, Model, Q, QuerySet

from memoryportal.core import limits
from memoryportal.core.unicode import normalized
from memoryportal.judge.words import fold

M = TypeVar("M", bound=Model)
# Latin, Greek and Cyrillic, with their accented letters.
_ALPHABETS = (*range(0x41, 0x530), *range(0x1E00, 0x1F00))


class ContainsFolded(Lookup[str]):
    """Each letter becomes the class of its spellings, which both databases match natively."""

    prepare_rhs = False

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return self._match(compiler, connection, "GLOB", f"*{self._classes(_for_glob)}*")

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return self._match(compiler, connection, "::text ~", self._classes(re.escape))

    def _match(
        self, compiler: Any, connection: Any, operator: str, pattern: str
    ) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} {operator} %s", (*parameters, pattern)

    def _classes(self, escape: Any) -> str:
        spellings = _spellings()
        return "".join(
            f"[{spellings[char]}]" if char in spellings else escape(char)
            for char in map(_base_letter, self.rhs)
        )


def containing(
    rows: QuerySet[M], fields: Sequence[str], typed: str, id_field: str = "pk"
) -> QuerySet[M]:
    """An id, written as #12, finds that row."""
    if found := re.fullmatch(r"\s*#([0-9]{1,15})\s*", typed):
        return rows.filter(**{id_field: found[1]})
    for word in normalized("NFC", typed[: limits.QUERY]).split()[: limits.SEARCH_WORDS]:
        lookups = (ContainsFolded(F(field), word[: limits.SEARCH_WORD]) for field in fields)
        rows = rows.filter(Q(*lookups, _connector=Q.OR))
    return rows


def _base_letter(char: str) -> str:
    return plain if len(plain := fold(char)) == 1 else char


@cache
def _spellings() -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, _ALPHABETS)):
        found[_base_letter(letter)] += letter
    return dict(found)


def _for_glob(char: str) -> str:
    return f"[{char}]" if char in "*?[" else char
