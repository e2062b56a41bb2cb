"""Run counts. A scheduled task keeps them, since they would slow recall."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q

from memoryportal.workspaces.models import Workspace
from notes.models import Note, Run, RunEntry

BATCH = 500


def roll_up_runs() -> None:
    waiting = Q(pk__in=Run.objects.filter(counted=False).values("member__workspace"))
    waiting |= Q(pk__in=RunEntry.objects.filter(counted=False).values("note__workspace"))
    for workspace in Workspace.objects.filter(waiting):
        while _roll_up_batch(workspace):
            pass


@transaction.atomic
def _roll_up_batch(workspace: Workspace) -> bool:
    """Count some runs and entries exactly once. Say whether more may be waiting."""
    # Writers save whole rows, so this takes their lock; it outdates no cache, though.
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
    runs = list(
        Run.objects.filter(member__workspace=workspace, counted=False).order_by("pk")[:BATCH]
    )
    entries = list(RunEntry.objects.filter(note__workspace=workspace, counted=False)[:BATCH])

    counts: Counter[int] = Counter()
    latest: dict[int, datetime] = {}
    sightings = [(run.started_at, Run.unpack(run.full_ids)) for run in runs]
    sightings += [(entry.at, {entry.note_id}) for entry in entries]
    for at, note_ids in sorted(sightings, key=lambda sighting: sighting[0]):
        counts.update(note_ids)
        latest |= dict.fromkeys(note_ids, at)
    alike = defaultdict(list)
    for note_id, count in counts.items():
        alike[count, latest[note_id]].append(note_id)
    for (count, at), ids in alike.items():
        Note.objects.filter(pk__in=ids).update(
            run_count=F("run_count") + count, last_run_at=at, fresh_at=at
        )

    _note_scope_activity(workspace, runs)
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(counted=True)
    RunEntry.objects.filter(pk__in=[entry.pk for entry in entries]).update(counted=True)
    return BATCH in (len(runs), len(entries))


def _note_scope_activity(workspace: Workspace, runs: list[Run]) -> None:
    pause = timedelta(days=workspace.stale_after_days)
    for scope in workspace.scopes.all():
        times = [r.started_at for r in runs if scope.enters_run(r.member_id, r.project_id)]
        for at in sorted(times):
            if scope.last_run_at is None or at - scope.last_run_at > pause:
                scope.resumed_at = at
            scope.last_run_at = at
        if times:
            scope.save(update_fields=["last_run_at", "resumed_at"])
