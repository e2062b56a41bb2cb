from typing import Any

from django.dispatch import receiver

from memoryportal.projects.models import Card, LogEntry
from notes.deletion import erase_from, is_distinctive
from notes.models import Event, Note
from notes.signals import note_saved


@receiver(note_saved)
def forget_deleted_text(note: Note, event: Event, **kwargs: Any) -> None:
    if event != Event.DELETED or not is_distinctive(note):
        return
    cards = Card.objects.filter(project__workspace=note.workspace_id)
    entries = LogEntry.objects.filter(project__workspace=note.workspace_id)
    if note.scope.is_personal:
        # A gap in what others wrote would tell them what the personal note said.
        cards = cards.filter(purpose_by=note.scope.owner_id)
        entries = entries.filter(member=note.scope.owner_id)
    else:
        if note.scope.is_restricted:
            cards = cards.filter(project=note.scope.project_id)
            entries = entries.filter(project=note.scope.project_id)
        erase_from(cards, "repository", note)
    erase_from(cards, "purpose", note)
    for field in ("text", "branch", "report"):
        erase_from(entries, field, note)
