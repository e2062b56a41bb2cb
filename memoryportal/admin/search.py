"""Finds rows that hold every typed word.

Unlike the search by meaning it gives nothing that is merely close, so all that it finds can be
changed at once.
"""

import re
from collections.abc import Sequence
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from memoryportal.core import limits
from memoryportal.judge.words import fold

M = TypeVar("M", bound=Model)
# These fields are stored without case or diacritics.
FOLDED = ("folded", "names__key")


def containing(
    rows: QuerySet[M], fields: Sequence[str], typed: str, id_field: str = "pk"
) -> QuerySet[M]:
    """An id, written as #12, finds that row."""
    if found := re.fullmatch(r"\s*#([0-9]{1,15})\s*", typed):
        return rows.filter(**{id_field: found[1]})
    for word in typed[: limits.QUERY].split()[: limits.SEARCH_WORDS]:
        anywhere = Q()
        for field in fields:
            if field.endswith(FOLDED):
                anywhere |= Q(**{f"{field}__contains": fold(word)})
            else:
                anywhere |= Q(**{f"{field}__icontains": word})
        rows = rows.filter(anywhere)
    return rows
