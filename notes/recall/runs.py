"""Starting a run, and recording what enters it afterwards."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, TooManyRuns
from memoryportal.core.outages import DiskFull, skipped_during
from memoryportal.core.text import clean_name, digest
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.rate_limits import count_run
from notes.models import Note, Run, RunEntry
from notes.recall import DEFAULT_MAX_CHARS, memory_for, recall
from notes.recall.context import Recall


def start_run(
    actor: Actor,
    *,
    project: str | None = None,
    mode: str = Run.Mode.TASK,
    query: str = "",
    max_chars: int = DEFAULT_MAX_CHARS,
    client: str = "",
    session: str = "",
    paths: Sequence[str] = (),
) -> tuple[Run, Recall]:
    """A `session` that was seen before keeps its run, and gets memory as it is now."""
    client = clean_name(client, field="client", limit=60, required=False)
    in_project = actor.working_in(project)
    given = recall(actor, in_project, query=query, max_chars=max_chars, paths=paths)
    details = {
        "project": in_project,
        "mode": mode,
        "client": client or actor.client,
        "full_ids": given.full_ids,
        "indexed_ids": given.indexed_ids,
        "serial": given.serial,
        "max_chars": max_chars,
    }
    run, created = _run_of(actor, session, details)
    if not created:
        record_recall(run, given)
    return run, given


def open_run(
    actor: Actor, *, project: str | None = None, client: str = "", session: str = ""
) -> Run:
    """A run that has been given nothing yet, or the one that `session` has."""
    actor.require_member_rights()
    in_project = actor.working_in(project)
    details = {
        "project": in_project,
        "client": clean_name(client, field="client", limit=60, required=False) or actor.client,
        "serial": memory_for(actor, in_project).serial,
    }
    return _run_of(actor, session, details)[0]


@contextmanager
def if_it_can_be_recorded() -> Iterator[None]:
    """Memory never blocks work, so where no run can be stored the caller goes on without one."""
    with skipped_during(DiskFull), suppress(TooManyRuns):
        yield


def _run_of(actor: Actor, session: str, details: dict[str, Any]) -> tuple[Run, bool]:
    runs = actor.member.runs
    if session and actor.only_project:
        session = f"{actor.only_project} {session}"  # or it could resume another project's run
    if session and (run := runs.filter(session=digest(session)).first()):
        return run, False
    count_run(actor.member)
    details["only_confirmed"] = actor.workspace.require_confirmation
    if session:
        return runs.get_or_create(session=digest(session), defaults=details)
    return runs.create(**details), True


def record_recall(run: Run, given: Recall) -> None:
    """Memory was given to a run that had already started."""
    full = Run.unpack(given.full_ids)
    record_entries(run, full, serial=given.serial)
    run.indexed_ids = Run.pack(Run.unpack(f"{run.indexed_ids} {given.indexed_ids}"))
    run.withdrawn_ids = Run.pack(Run.unpack(run.withdrawn_ids) - full)
    run.save(update_fields=["indexed_ids", "withdrawn_ids"])


def runs_of(actor: Actor) -> QuerySet[Run]:
    runs = actor.member.runs.all()
    return runs.filter(project=actor.only_project) if actor.only_project else runs


def get_run(actor: Actor, run_id: int) -> Run:
    if run := runs_of(actor).filter(pk=run_id).first():
        return run
    raise Invalid(_("run is not one of yours. Use the id that starting a run gave you."))


@skipped_during(DiskFull)
def record_entries(run: Run, note_ids: Iterable[int], *, serial: int | None = None) -> None:
    """Each note enters a run once, however often it is shown.

    `serial` is that of the memory which they were taken from, if that may be older than they are.
    """
    at_start, notes = Run.unpack(run.full_ids), Note.objects.filter(pk__in=set(note_ids))
    for attempts_left in (1, 0):
        entries = [
            RunEntry(run=run, note_id=pk, serial=serial or own, counted=pk in at_start)
            for pk, own in notes.order_by("pk").values_list("pk", "serial")
            if pk not in at_start or own > run.serial
        ]
        try:
            RunEntry.objects.bulk_create(
                entries,
                update_conflicts=True,
                update_fields=["serial"],
                unique_fields=["run", "note"],
            )
        except IntegrityError:  # one was deleted permanently just now
            if not attempts_left:
                raise
        else:
            return
