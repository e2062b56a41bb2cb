"""A person's own data, and a workspace's shared memory, as values for JSON."""

from collections import defaultdict
from typing import Any

from django.db.models import F, Q, QuerySet

from memoryportal.learning.models import CardEvent, Message
from memoryportal.projects.models import Card, LogEntry
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, User
from notes.models import Link, Note, NoteEvent, NoteResource, Proposal, Source

FORMAT = 1
_NOTE = (
    *("id", "text", "rationale", "kind", "status", "pinned", "confirmed", "paths", "expires_at"),
    *("file", "section", "created_at", "written_at"),
)
_SOURCE = ("at", "writer", "client", "dictated", "channel", "place", "spot", "url")
_EARLIER = [field.name for field in NoteEvent._meta.fields if field.name.startswith("earlier_")]
_EVENT = ("at", "kind", "writer", "client", *(name for name in _EARLIER if name != "earlier_scope"))


def of_person(user: User) -> dict[str, Any]:
    account = ("username", "email", "language", "date_joined", "last_login", "learn_from_coding")
    return {
        "format": FORMAT,
        "account": {name: getattr(user, name) for name in account},
        "identities": list(user.identities.values("issuer", "subject")),
        "workspaces": list(map(_of_member, user.memberships.order_by("pk"))),
    }


def of_workspace(actor: Actor) -> dict[str, Any]:
    """What this admin can see of it, without anyone's personal notes."""
    actor.require_admin()
    workspace, projects = actor.workspace, actor.all_projects
    log = LogEntry.objects.filter(project__in=projects)
    cards = Card.objects.filter(project__in=projects)
    slug = {"of": F("project__slug")}
    return {
        "format": FORMAT,
        "workspace": {"slug": workspace.slug, "name": workspace.name},
        "topics": list(workspace.topics.values("name", "description")),
        "projects": [{"slug": project.slug, "name": project.label} for project in projects],
        "project_cards": list(cards.values("repository", "purpose", **slug)),
        "project_log": list(log.values("at", "text", "commit", "branch", **slug)),
        "notes": _notes(actor.shared_scopes, actor.member),
    }


def _of_member(member: Member) -> dict[str, Any]:
    """Also for one who has been removed, and so without the text of any shared note."""
    said = Source.objects.filter(member=member, note__scope__owner=None)
    messages = Message.objects.filter(conversation__member=member)
    comments = CardEvent.objects.filter(author=member).exclude(text="")
    token = ("label", "kind", "created_at", "last_used_at", "expires_at", "revoked_at")
    rows: dict[str, QuerySet[Any, Any]] = {
        "said_on_shared_notes": said.values("note", "quote", *_SOURCE),
        "proposals": Proposal.objects.filter(note__scope__owner=member).values("note", "text"),
        "conversations": member.conversations.values("channel", "thread", "last_heard_at"),
        "waiting_messages": messages.values("text", thread=F("conversation__thread")),
        "waiting_comments": comments.values("at", "text", "url"),
        "project_log": LogEntry.objects.filter(member=member).values("at", "text", "commit"),
        "accounts": member.accounts.values("host", "login"),
        "tokens": member.tokens.values(*token),
        "runs": member.runs.values("id", "started_at", "mode", "client"),
        "notifications": member.notifications.values("created_at", "kind", "note_id"),
    }
    return {
        "workspace": member.workspace.slug,
        "role": member.role,
        "removed_at": member.removed_at,
        "personal_notes": _notes(list(member.scopes.values_list("pk", flat=True)), member),
        **{name: list(values) for name, values in rows.items()},
    }


def _notes(scope_ids: list[int], reader: Member) -> list[dict[str, Any]]:
    notes = Note.objects.filter(scope__in=scope_ids).order_by("pk")
    beside: dict[int, dict[str, list[Any]]] = defaultdict(
        lambda: {"sources": [], "history": [], "links": [], "resources": []}
    )
    sources = Source.objects.filter(note__in=notes).select_related("member__user").order_by("pk")
    for source in sources.iterator():
        told = {"by": source.member and str(source.member), "quote": source.quote_for(reader)}
        beside[source.note_id]["sources"].append(told | {n: getattr(source, n) for n in _SOURCE})
    # As on a note's page, an entry exists only for those who may see its other note too.
    in_reach = Q(other=None) | Q(other__scope__in=scope_ids) | Q(note__scope__owner=reader)
    events = NoteEvent.objects.filter(in_reach, note__in=notes)
    for event in events.values("note", *_EVENT, by=F("member__user__username")).iterator():
        beside[event.pop("note")]["history"].append(event)
    for link in Link.objects.within(scope_ids).values("origin", "target", "kind"):
        beside[link["origin"]]["links"].append({"note": link["target"], "kind": link["kind"]})
    for note_id, key in NoteResource.objects.filter(note__in=notes).values_list("note", "key"):
        beside[note_id]["resources"].append(key)
    named = {"topic_name": F("topic__name"), "project": F("scope__project__slug")}
    return [{**row, **beside[row["id"]]} for row in notes.values(*_NOTE, **named)]
