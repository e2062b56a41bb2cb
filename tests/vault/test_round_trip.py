"""Out, then into an empty workspace."""

import random

import pytest
import yaml
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from memoryportal.client.errors import Problem
from memoryportal.core.errors import Invalid, Refusal
from memoryportal.vault import note_file
from memoryportal.vault.note_file import NoteFile
from notes import validators
from notes.models import Kind, Link, Note, NoteResource
from tests.vault.desk import Desk
from topics.models import Topic

pytestmark = pytest.mark.sweep

PIECES = [
    *(": ", '"', "'", "😀", "İıŞşğÜ", "---", "\n---\n", "[[", "]]", "[[a|b]]", "#", "\\", "\t"),
    *("\n", "- ", "null", "no", "1.10", "{{date}}", "id: 1", "C#", "C++", "\x85", "\ufeff", " "),
]


def stored(text):
    try:
        return validators.text(validators.text(text))
    except Refusal:
        assume(False)


pieces = st.sampled_from(PIECES) | st.text(max_size=3)
texts = st.lists(pieces, min_size=1, max_size=8).map("".join).map(stored)


@settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=[*HealthCheck])
@given(texts, texts, texts, st.booleans())
@example("---", "no", "a\n---\nb", True)
def test_a_file_gives_back_what_was_put_in(text, topic, rationale, pinned):
    assume("\r\n" not in text)
    file = NoteFile(text=text, topic=topic, rationale=rationale, pinned=pinned, resources=(topic,))
    content = note_file.render(file)
    assert note_file.parse(content) == file
    assert note_file.parse("\ufeff" + content.replace("\n", "\r\n")) == file
    # Any other YAML reader must see text too, and no number or boolean.
    assert yaml.safe_load(content.split("\n---\n")[0])["topic"] == topic


def test_a_file_with_carriage_returns_alone_is_read_as_lines():
    assert note_file.parse("---\rkind: rule\r---\rA\rB\r") == NoteFile(kind="rule", text="A\nB")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\nkind: rule\nText", "no closing line"),
        ("---\nkind: rule\ntopic: a: b\n---\nText", "near line 3"),
        ("---\nkind: rule\nKind: fact\n---\nText", "twice"),
        ("---\ncreated: {{date}}\n---\nText", "created must be plain text"),
        ("---\npinned: maybe\n---\nText", "true or false"),
        ("---\njust words\n---\nText", "name: value"),
        ("---\nkind: " + "[" * 1000 + "\n---\nText", "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_front_matter_is_refused_with_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        note_file.parse(content)


def fill(person, words, dice, count):
    """Written straight to the database: the way back in is what is under test."""
    actor = person.actor
    api = actor.project("api")
    scopes = [actor.scope_for(None, api), *[actor.scope_for("workspace", None)] * 8]
    scopes += [actor.scope_for("personal", dice.choice([api, None]))]
    topics = [*actor.workspace.topics.all(), Topic.objects.open(actor.workspace, 'Ürün: "x" 😀')]
    notes = []
    for number in range(count):
        pinned = dice.random() < 0.3
        note = Note(
            workspace=actor.workspace,
            scope=dice.choice(scopes),
            topic=dice.choice(topics),
            kind=dice.choice(Kind.values),
            rationale=dice.choice(["", *words]),
            pinned=pinned,
            confirmed=pinned or dice.random() < 0.2,
        )
        note.set_text(f"{dice.choice(words)} ({number}) {dice.choice(words)}")
        notes.append(note)
    notes[0].set_text("Rule: use C#")
    notes[1].set_text("Rule: use C++")
    Note.objects.bulk_create(notes)
    pairs = {tuple(dice.sample(notes, 2)) for _link in range(count // 10)}
    Link.objects.bulk_create(Link(origin=origin, target=target) for origin, target in pairs)
    NoteResource.objects.bulk_create(NoteResource(note=n, key="card:ENG-1") for n in notes[::50])


def contents(slug):
    notes = Note.objects.filter(workspace__slug=slug).in_detail()
    return sorted(
        (
            *(note.text, note.kind, note.topic.name, note.scope.kind, str(note.scope.project)),
            *(note.pinned, note.confirmed, note.status, note.rationale),
            sorted(link.target.text for link in note.links_out.all()),
            [resource.key for resource in note.resources.all()],
        )
        for note in notes.prefetch_related("links_out__target", "resources")
    )


def test_a_thousand_notes_move_to_an_empty_workspace(cast, vault):
    words = set(PIECES) - {"\t", "\n", "\x85", " ", "\ufeff"}

    @settings(max_examples=100, derandomize=True, suppress_health_check=[*HealthCheck])
    @given(texts)
    def collect(text):
        assume("\r" not in text)
        words.add(text)

    collect()
    fill(cast.admin, sorted(word.strip() for word in words), random.Random(0), 1_000)
    vault.sync(personal=True)
    names = vault.names()

    moved = Desk(vault.root, cast.outsider)
    assert moved.sync(as_person=True) == 0
    assert len(names) == 1_000 and contents("elsewhere") == contents("team")
    head = moved.head
    moved.sync(as_person=True)
    assert (moved.head, moved.names(), moved.uncommitted) == (head, names, [])


def test_another_workspaces_token_changes_nothing_unasked(cast, vault, note):
    theirs = cast.outsider.agent.add("Theirs", kind="fact")
    vault.edit(note, f"id: {note}", f"id: {theirs}")
    moved = Desk(vault.root, cast.outsider)
    with pytest.raises(Problem, match="--as-person"):
        moved.sync()
    assert cast.outsider.agent.texts() == ["Theirs"]
    moved.sync(as_person=True)
    assert sorted(cast.outsider.agent.texts()) == ["Deploy on Mondays", "Theirs"]
