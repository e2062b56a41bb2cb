"""What surrounds the notes on the Memory screen, and is the same from one click to the next."""

import time
from dataclasses import dataclass

from conflicts.actions import open_conflicts
from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.actor import Actor
from notes import filters, metrics, sharing
from notes.models import Status
from notes.recall import search
from topics.models import Topic


@dataclass(frozen=True)
class Overview:
    topics: list[Topic]
    managed: set[int]
    metrics: metrics.Metrics
    new_count: int
    checking_count: int
    proposal_count: int
    # The notes whose conflicts this person could decide, newest first.
    held_ids: list[int]


_overviews = RevisionCache[Overview](size=256)


def overview(actor: Actor) -> Overview:
    # Run counts and the age of notes move without a revision, so it lasts a minute at most.
    revision = (actor.workspace.revision, actor.workspace.access_revision, time.time() // 60)
    return _overviews.get(actor.member.pk, revision, lambda: _build(actor))


def _build(actor: Actor) -> Overview:
    managed = {scope_id for scope_id in actor.scopes if actor.manages(scope_id)}
    to_decide = open_conflicts(actor).filter(new_note__scope__in=managed)
    return Overview(
        topics=list(actor.workspace.topics.all()),
        managed=managed,
        metrics=metrics.measure(actor),
        new_count=search.count(actor, search.Filters(status=filters.CURRENT, new=True)),
        checking_count=search.count(actor, search.Filters(status=Status.CHECKING)),
        proposal_count=sharing.proposals(actor).count() if actor.is_admin else 0,
        held_ids=list(to_decide.values_list("new_note", flat=True)),
    )
