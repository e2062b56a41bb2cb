from typing import Any

from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver

from memoryportal.workspaces.models import Workspace
from notes.models import Event, Note
from notes.signals import note_saved
from topics.models import Topic
from topics.tasks import queue_filing


@receiver(post_save, sender=Workspace)
def add_default_topics(instance: Workspace, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:
        Topic.objects.create_defaults(instance)


@receiver(pre_save, sender=Topic)
def show_new_name(instance: Topic, **kwargs: Any) -> None:
    if instance.pk:
        instance.notes.exclude(topic__name=instance.name).touch()


@receiver(note_saved)
def file_new_text(note: Note, event: Event, **kwargs: Any) -> None:
    if event in (Event.CREATED, Event.EDITED):
        queue_filing(note.workspace_id, note.pk)
