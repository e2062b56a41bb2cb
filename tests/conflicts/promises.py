"""What must hold whatever has happened. It is read from the tables, not through the rules."""

from collections import Counter

from conflicts import actions
from conflicts.models import Conflict, Keep
from notes import display, permissions
from notes.models import Link, Note, NoteEvent, Run, Status
from notes.recall import recall, search
from topics.actions import topics_with_counts

# Texts of one row say the same, and contradict those of the other rows.
ROWS = [["pnpm", "use pnpm"], ["npm", "use npm"], ["yarn"]]
TEXTS = [text for row in ROWS for text in row] + ["ruff", "mypy"]
# The model takes these for paraphrases.
VALUES = ["wait 30 s", "wait 30 ms"]
TEXTS += VALUES
CEILING = 8
SAID = ("text", "rationale", "paths", "expires_at")
FIELDS = (
    *("pk", "text", "kind", "status", "pinned", "dictated", "topic", "filed_by", "kind_stated"),
    *("scope", "scope__owner", "scope__project"),
    *("rationale", "confirmed", "paths", "expires_at", "version"),
)


def row_of(text):
    return next((number for number, row in enumerate(ROWS) if text in row), None)


def contradict(one, other):
    return None not in (row_of(one), row_of(other)) and row_of(one) != row_of(other)


def all_notes():
    return {note.pk: note for note in Note.objects.order_by("pk").values_list(*FIELDS, named=True)}


def last_event():
    return NoteEvent.objects.values_list("pk", flat=True).last() or 0


def binds(pin, note):
    projects = {pin.scope__project, note.scope__project} - {None}
    applies = len(projects) < 2 and pin.scope__owner in (None, note.scope__owner)
    return applies and pin.pinned and pin.status == Status.ACTIVE


def pins_are_untouched(before, after):
    """For a change by an agent or the model, which may only fill blanks and hold a dictation."""
    for old in before.values():
        if old.pinned and old.status == Status.ACTIVE:
            new = after[old.pk]
            for name in ("text", "rationale", "paths", "expires_at", "scope", "pinned"):
                assert getattr(new, name) == getattr(old, name)
            assert new.status == old.status or (old.dictated and new.status in Note.LIVE)
            assert new.topic == old.topic or old.filed_by == "nobody"
            assert new.kind == old.kind or not old.kind_stated


def no_new_rule_against_a_pin_is_in_runs(before, after):
    """For an agent's change, before the model has seen it."""
    for note in after.values():
        reworded = note.pk not in before or before[note.pk].text != note.text
        if reworded and note.kind == "rule" and note.status == Status.ACTIVE:
            assert not any(binds(p, note) and contradict(p.text, note.text) for p in after.values())


def nothing_against_a_pin_is_in_runs(notes):
    """For when the model has seen everything."""
    allowed = Conflict.objects.filter(kept=Keep.BOTH).values_list("pinned_note", "new_note")
    allowed = set(map(frozenset, allowed))
    for note in notes.values():
        assert note.status != Status.CHECKING
        for pin in notes.values():
            if note.status == Status.ACTIVE and not note.pinned and binds(pin, note):
                assert not contradict(note.text, pin.text) or {pin.pk, note.pk} in allowed


def every_change_is_in_the_history(before, after, since):
    events = list(NoteEvent.objects.filter(pk__gt=since).values_list("note", "earlier_text"))
    for new in after.values():
        old = before.get(new.pk)
        shown = ("text", "kind", "status", "pinned", "topic", "scope", "confirmed", *SAID)
        if not old or any(getattr(old, name) != getattr(new, name) for name in shown):
            assert new.pk in dict(events)
        if old and old.text != new.text:
            assert (new.pk, old.text) in events
        for name in SAID:
            if old and getattr(old, name) != getattr(new, name):
                assert new.version > old.version
                entries = NoteEvent.objects.filter(pk__gt=since, note=new.pk)
                assert getattr(old, name) in entries.values_list(f"earlier_{name}", flat=True)


def no_merge_changes_a_value():
    merged = Note.objects.filter(merged=True).values_list("text", "superseded_by__text")
    assert set(VALUES) not in map(set, merged)


def conflicts_and_the_ceiling_are_sound(notes):
    pairs = set(Conflict.objects.open().values_list("pinned_note", "new_note"))
    held = {note.pk for note in notes.values() if note.status == Status.CONFLICTED}
    assert held <= {new for _pin, new in pairs}
    for pin, new in pairs:
        assert notes[pin].pinned and notes[pin].status == Status.ACTIVE
        assert notes[new].pinned or new in held
    assert pairs == set(
        Link.objects.filter(kind=Link.Kind.DISPUTES).values_list("target", "origin")
    )
    in_use = Counter((n.scope, n.text) for n in notes.values() if n.status not in Note.RETIRED)
    assert set(in_use.values()) <= {1}
    # A replacement that waits for its check shares the old note's place.
    counted = Note.objects.filter(status__in=Note.COUNTED, replaces=None)
    assert counted.count() <= CEILING


def a_run_gets_exactly_its_active_notes(actor, project, notes):
    expected = {
        note.pk
        for note in notes.values()
        if note.status == Status.ACTIVE
        and note.scope__owner in (None, actor.member.pk)
        and note.scope__project in (None, project and project.pk)
    }
    assert Run.unpack(recall(actor, project).full_ids) == expected


def no_hidden_note_shows(actor, notes):
    mine = {pk for pk, note in notes.items() if note.scope__owner in (None, actor.member.pk)}
    shown = display.show_many(actor, notes)
    assert {item.note.pk for item in shown} == mine
    # A dictation's quote names its speaker.
    quotes = {source.quote for item in shown for source in item.sources if source.dictated}
    assert quotes <= {"", f"said by {actor.member}"}
    named = {link.note_id for item in shown for link in item.links}
    named |= set(search.find(actor, search.Filters(q=" ".join(TEXTS), status="all")))
    named |= set(actor.member.notifications.values_list("note_id", flat=True))
    for conflict in actions.open_conflicts(actor):
        named |= {conflict.pinned_note_id, conflict.new_note_id}
    for item in shown:
        named |= {event.other_id for event in permissions.history_of(actor, item.note)}
    assert named - {None} <= mine
    active = Counter(notes[pk].topic for pk in mine if notes[pk].status == Status.ACTIVE)
    assert +Counter({topic.pk: topic.note_count for topic in topics_with_counts(actor)}) == active
