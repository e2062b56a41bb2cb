from typing import Any

from django.dispatch import receiver

from memoryportal.learning.models import CardEvent, Message
from notes.deletion import erase_from
from notes.models import Event, Note
from notes.signals import note_saved


@receiver(note_saved)
def forget_deleted_text(note: Note, event: Event, **kwargs: Any) -> None:
    """A message that holds a permanently deleted note's text must not keep it, or bring it back."""
    if event != Event.DELETED:
        return
    members = note.workspace.members.all()
    if note.scope.owner_id:
        members = members.filter(pk=note.scope.owner_id)
    erase_from(Message.objects.filter(conversation__member__in=members), "text", note)
    erase_from(CardEvent.objects.filter(author__in=members), "text", note)
