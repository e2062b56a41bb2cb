from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, NotFound
from memoryportal.core.text import clean_name
from memoryportal.workspaces import changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Change, Workspace
from notes.models import Event, FiledBy, NoteEvent, Status
from topics.models import DESCRIPTION_LIMIT, NAME_LIMIT, Topic, name_key
from topics.tasks import queue_review, refile_inbox


def topics_with_counts(actor: Actor) -> QuerySet[Topic]:
    """Each topic has `note_count`: the active notes in it that the actor may see."""
    return counted_in(actor.workspace, list(actor.scopes))


def counted_in(workspace: Workspace, scope_ids: list[int]) -> QuerySet[Topic]:
    visible = Q(notes__scope__in=scope_ids, notes__status=Status.ACTIVE)
    topics = workspace.topics.annotate(note_count=Count("notes", filter=visible))
    return topics.order_by("is_inbox", "pk")


def get_topic(actor: Actor, topic_id: int) -> Topic:
    if topic := topics_with_counts(actor).filter(pk=topic_id).first():
        return topic
    raise NotFound(_("There is no such topic."))


def add_topic(actor: Actor, name: str, description: str = "") -> tuple[Topic, bool]:
    """Return the topic of that name, and whether it is new."""
    actor.require_member_rights()
    if actor.is_person:
        actor.require_admin()
    name, description = _clean_name(name), _clean_description(description)
    with changing(actor.workspace):
        topic = Topic.objects.named(actor.workspace, name)
        # An admin may take a former name back into use; an agent follows it.
        if topic and (_goes_by(topic, name) or not actor.is_person):
            return get_topic(actor, topic.pk), False
        topic = Topic.objects.open(actor.workspace, name, agent_made=not actor.is_person)
        topic.description = description
        topic.save()
        changes.record(actor.workspace, topic, Change.Kind.ADDED, by=actor)
        refile_inbox(topic.workspace_id)
    return get_topic(actor, topic.pk), True


def edit_topic(
    actor: Actor, topic_id: int, *, name: str | None = None, description: str | None = None
) -> Topic:
    with changing(actor.workspace):
        topic = manageable_topic(actor, topic_id)
        with changes.watching(actor.workspace, topic, "name", "description", by=actor):
            if name is not None and (name := free_name(topic, name)) != topic.label:
                topic.name = name
                topic.answer_to(name)
                queue_review(topic)
            if description is not None and description != topic.description:
                topic.description = _clean_description(description)
                refile_inbox(topic.workspace_id)
        topic.save()
    return topic


def free_name(topic: Topic, name: str) -> str:
    """The name as it is stored, if the topic can have it."""
    name = _clean_name(name)
    holder = Topic.objects.named(topic.workspace, name)
    if holder and holder != topic and _goes_by(holder, name):
        raise Invalid(_("Another topic has this name. Merge the two instead."), field="name")
    return name


def merge_topics(actor: Actor, topic_id: int, *, into_id: int) -> Topic:
    with changing(actor.workspace):
        topic, target = manageable_topic(actor, topic_id), manageable_topic(actor, into_id)
        if topic == target:
            raise Invalid(_("A topic cannot be merged into itself."))
        _move_notes(actor, topic, target)
        topic.names.update(topic=target)
        target.default_keys += topic.default_keys
        target.save()
        merged = {"name": (topic.name, target.name)}
        changes.record(actor.workspace, topic, Change.Kind.MERGED, by=actor, **merged)
        topic.delete()
    return get_topic(actor, into_id)


def delete_topic(actor: Actor, topic_id: int) -> None:
    with changing(actor.workspace):
        topic = manageable_topic(actor, topic_id)
        topic.notes.update(filed_by=FiledBy.NOBODY)
        _move_notes(actor, topic, Topic.objects.inbox(actor.workspace))
        changes.record(actor.workspace, topic, Change.Kind.DELETED, by=actor)
        topic.delete()


def manageable_topic(actor: Actor, topic_id: int) -> Topic:
    actor.require_admin()
    topic = get_topic(actor, topic_id)
    if topic.is_inbox:
        raise Invalid(_("The Inbox cannot be renamed, merged or deleted."))
    return topic


def _move_notes(actor: Actor, topic: Topic, target: Topic) -> None:
    """Moves everyone's notes, hidden ones too, and so tells the caller nothing about them."""
    NoteEvent.objects.bulk_create(
        NoteEvent.by(actor, note_id=note_id, kind=Event.MOVED, earlier_topic=topic.name)
        for note_id in topic.notes.values_list("pk", flat=True)
    )
    topic.notes.update(topic=target)


def _goes_by(topic: Topic, name: str) -> bool:
    """Whether this is the topic's present name, and not a former one."""
    return name_key(name) in map(name_key, topic.spellings)


def _clean_name(name: str) -> str:
    return clean_name(name, field="name", limit=NAME_LIMIT)


def _clean_description(description: str) -> str:
    return clean_name(description, field="description", limit=DESCRIPTION_LIMIT, required=False)
