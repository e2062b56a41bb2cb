"""A long item of a file is several notes, and an agent that gets one of them needs the rest."""

from collections.abc import Sequence

from django.db.models import Q

from notes.models import Joint, NoteQuerySet

# On either side of the note that was asked for.
MOST_PARTS = 6


def with_their_parts(notes: NoteQuerySet, note_ids: Sequence[int]) -> list[int]:
    """The same ids, each amid the active notes that its text was split into."""
    asked = notes.filter(pk__in=note_ids).exclude(file="")
    places = {row[0]: row[1:] for row in asked.values_list("pk", "scope", "file", "position")}
    nearby = Q(pk__in=[])
    for scope, file, position in places.values():
        span = position - MOST_PARTS, position + MOST_PARTS
        nearby |= Q(scope=scope, file=file, position__range=span)
    rows = notes.active().filter(nearby).values_list("scope", "file", "position", "pk", "joint")
    at = {row[:3]: (row[3], row[4] == Joint.TEXT) for row in rows}

    found = []
    for note_id in note_ids:
        scope, file, position = places.get(note_id, (0, "", 0))
        if at.get((scope, file, position), (None,))[0] != note_id:
            found.append(note_id)
            continue
        while at[scope, file, position][1] and (scope, file, position - 1) in at:
            position -= 1
        found.append(at[scope, file, position][0])
        while (part := at.get((scope, file, position := position + 1))) and part[1]:
            found.append(part[0])
    return list(dict.fromkeys(found))
