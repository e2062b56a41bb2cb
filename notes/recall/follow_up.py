"""A run asks again, and gets only what it has not had."""

from collections.abc import Sequence

from django.db import transaction

from memoryportal.client.recall import selection
from memoryportal.core.outages import DiskFull, skipped_during
from memoryportal.workspaces.actor import Actor
from notes.models import Note, Run
from notes.paths import clean_files
from notes.recall import DEFAULT_MAX_CHARS, memory_for, search
from notes.recall.context import Recall
from notes.recall.runs import get_run, record_entries


def recall_again(
    actor: Actor,
    run_id: int,
    *,
    query: str = "",
    paths: Sequence[str] = (),
    max_chars: int = DEFAULT_MAX_CHARS,
) -> tuple[Recall, list[int]]:
    """The text, and the ids of the notes that it says are withdrawn."""
    files, run = clean_files(paths, query), get_run(actor, run_id)
    memory = memory_for(actor, run.project)
    had = run.had()
    # What the run found by searching may be another project's, and still in force.
    absent = had.keys() - {line.note_id for line in memory.lines}
    elsewhere = Note.objects.visible_to(actor).active().filter(pk__in=absent)
    given = selection.follow_up(
        memory.entries,
        had=had,
        since=run.serial,
        withdrawn=sorted(absent - set(elsewhere.values_list("pk", flat=True))),
        relevant=search.rank(actor, query) if query.strip() else (),
        paths=files,
        max_chars=max_chars,
    )
    recalled = Recall.of(given, memory)
    _record(run, Run.unpack(recalled.full_ids), set(given.withdrawn), memory.serial)
    return recalled, list(given.withdrawn)


@skipped_during(DiskFull)
def _record(run: Run, given: set[int], withdrawn: set[int], serial: int) -> None:
    record_entries(run, given, serial=serial)
    if withdrawn or given & Run.unpack(run.withdrawn_ids):
        with transaction.atomic():
            run = Run.objects.select_for_update(no_key=True).get(pk=run.pk)
            run.withdrawn_ids = Run.pack((Run.unpack(run.withdrawn_ids) | withdrawn) - given)
            run.save(update_fields=["withdrawn_ids"])
