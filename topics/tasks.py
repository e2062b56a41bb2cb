"""The model fills the blanks that a writer left: a note's topic and its kind."""

import numpy as np
from django.db.models import Q
from django.utils import timezone

from memoryportal.background import jobs, local_models
from memoryportal.background.models import Job
from memoryportal.judge.verdicts import Filing, TopicProfile
from memoryportal.workspaces.locks import changing
from notes import embeddings, lifecycle
from notes.models import Event, FiledBy, Note, Status
from topics.models import DEFAULT_TOPICS, Topic

EXAMPLES_PER_TOPIC = 50


def queue_filing(workspace_id: int, note_id: int) -> None:
    jobs.enqueue(file_note, note_id, workspace_id=workspace_id, priority=Job.Priority.FILING)


@jobs.in_bulk()
def refile_inbox(workspace_id: int) -> None:
    """Give waiting notes another chance, because there is a new place for them."""
    waiting = Note.objects.live().filter(workspace=workspace_id, filed_by=FiledBy.NOBODY)
    for note_id in waiting.values_list("pk", flat=True):
        queue_filing(workspace_id, note_id)


def queue_review(topic: Topic) -> None:
    jobs.enqueue(
        review_name, topic.pk, workspace_id=topic.workspace_id, priority=Job.Priority.CHECK
    )


def review_name(topic_id: int) -> None:
    """A renamed default topic keeps what the model learned for it only if it means the same."""
    if not (topic := Topic.objects.filter(pk=topic_id).first()):
        return
    meant = local_models.judge.require().default_topics_meant(topic.name, topic.description)
    with changing(topic.workspace):
        if not (topic := Topic.objects.filter(pk=topic_id, name=topic.name).first()):
            return
        if topic.default_keys and not set(topic.default_keys) & set(meant):
            topic.default_keys, topic.examples_since = [], timezone.now()
        elif not topic.default_keys:
            topic.default_keys = _keys_taken_back(topic)
        topic.save(update_fields=["default_keys", "examples_since"])
        refile_inbox(topic.workspace_id)


def _keys_taken_back(topic: Topic) -> list[str]:
    """It has a default topic's name again, and no other topic stands for that one."""
    taken = {key for other in topic.workspace.topics.all() for key in other.default_keys}
    return [key for key, name in DEFAULT_TOPICS.items() if name == topic.name and key not in taken]


def file_note(note_id: int, *more_ids: int) -> None:
    """The notes are of one workspace."""
    if not (notes := list(Note.objects.in_detail().filter(pk__in=[note_id, *more_ids]))):
        return
    workspace = notes[0].workspace
    # Embedding is far quicker than filing, so a backlog becomes searchable ahead of it.
    embeddings.embed_some_missing(workspace.pk)
    known = dict(zip(notes, embeddings.known(notes), strict=True))
    if not (notes := [n for n in notes if not n.kind_stated or n.filed_by == FiledBy.NOBODY]):
        return
    topics = list(workspace.topics.filter(is_inbox=False))
    filings = local_models.judge.require().file_all(
        [(known[note], [_profile(topic, note) for topic in topics]) for note in notes]
    )

    with changing(workspace):
        for judged, filing in zip(notes, filings, strict=True):
            if note := lifecycle.unchanged(judged):
                _fill_blanks(note, filing, topics)


def _fill_blanks(note: Note, filing: Filing, topics: list[Topic]) -> None:
    if not note.kind_stated and note.kind != filing.kind:
        lifecycle.record(note, Event.GUESSED, actor=None, earlier_kind=note.kind)
        note.kind = filing.kind
        note.save(update_fields=["kind"])
    if filing.topic is not None and note.filed_by == FiledBy.NOBODY:
        _move(note, topics[filing.topic])


def _move(note: Note, chosen: Topic) -> None:
    # By name, which still leads somewhere if the topic was merged while the model thought.
    topic = Topic.objects.named(note.workspace, chosen.name)
    if topic and not topic.is_inbox:
        earlier, note.topic, note.filed_by = note.topic, topic, FiledBy.MODEL
        lifecycle.save(note, Event.FILED, actor=None, earlier_topic=earlier.name)


def _profile(topic: Topic, note: Note) -> TopicProfile:
    # The model was trained on the default topics, and needs no examples of them.
    known = [] if topic.default_keys else embeddings.known(_examples(topic, note))
    return TopicProfile(
        default_keys=tuple(topic.default_keys),
        name=topic.name,
        description=topic.description,
        note_vectors=np.array([example.vector for example in known], dtype=np.float32),
    )


def _examples(topic: Topic, note: Note) -> list[Note]:
    """The model's own choices are no examples, nor are notes that its writer may not see."""
    examples = Note.objects.filter(
        Q(scope__owner=None) | Q(scope__owner=note.scope.owner_id),
        Q(scope=note.scope_id) | ~Q(scope__project__restricted=True),
        topic=topic,
        status=Status.ACTIVE,
        filed_by__in=[FiledBy.PERSON, FiledBy.AGENT],
    ).exclude(pk=note.pk)
    if topic.examples_since:
        examples = examples.filter(written_at__gt=topic.examples_since)
    return list(examples.order_by("-pk")[:EXAMPLES_PER_TOPIC])
