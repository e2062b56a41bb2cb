"""Starting a run, and recording what enters it afterwards."""

from collections.abc import Iterable

from django.db import IntegrityError
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.outages import DiskFull, skipped_during
from memoryportal.core.text import clean_name, digest
from memoryportal.workspaces.actor import Actor
from notes.context import Recall
from notes.models import Note, Run, RunEntry
from notes.recall import DEFAULT_MAX_CHARS, recall


def start_run(
    actor: Actor,
    *,
    project: str | None = None,
    mode: str = Run.Mode.TASK,
    query: str = "",
    max_chars: int = DEFAULT_MAX_CHARS,
    client: str = "",
    session: str = "",
) -> tuple[Run, Recall]:
    """A `session` that was seen before keeps its run, and gets memory as it is now."""
    client = clean_name(client, field="client", limit=60, required=False)
    in_project = actor.project(project)
    given = recall(actor, in_project, query=query, max_chars=max_chars)
    details = {
        "project": in_project,
        "mode": mode,
        "client": client or actor.client,
        "full_ids": given.full_ids,
        "indexed_ids": given.indexed_ids,
    }
    if not session:
        return Run.objects.create(member=actor.member, **details), given
    run, created = actor.member.runs.get_or_create(session=digest(session), defaults=details)
    if not created:
        record_recall(run, given)
    return run, given


def open_run(actor: Actor, *, project: str | None = None) -> Run:
    """A run that has been given nothing yet."""
    actor.require_member_rights()
    return actor.member.runs.create(project=actor.project(project), client=actor.client)


def record_recall(run: Run, given: Recall) -> None:
    """Memory was given to a run that had already started."""
    record_entries(run, Run.unpack(given.full_ids))
    run.indexed_ids = Run.pack(Run.unpack(f"{run.indexed_ids} {given.indexed_ids}"))
    run.save(update_fields=["indexed_ids"])


def get_run(actor: Actor, run_id: int) -> Run:
    if run := actor.member.runs.filter(pk=run_id).first():
        return run
    raise Invalid(_("run is not one of yours. Use the id that starting a run gave you."))


@skipped_during(DiskFull)
def record_entries(run: Run, note_ids: Iterable[int]) -> None:
    """Each note enters a run once, however often it is shown."""
    if not (new := set(note_ids) - Run.unpack(run.full_ids)):
        return
    for attempts_left in (1, 0):
        existing = Note.objects.filter(pk__in=new).order_by("pk").values_list("pk", flat=True)
        entries = [RunEntry(run=run, note_id=note_id) for note_id in existing]
        try:
            RunEntry.objects.bulk_create(entries, ignore_conflicts=True)
        except IntegrityError:  # one was deleted permanently just now
            if not attempts_left:
                raise
        else:
            return
