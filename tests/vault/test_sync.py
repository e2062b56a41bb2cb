"""Editing, adding, deleting and reverting."""

import io

import pytest

from memoryportal.client.errors import Problem
from memoryportal.vault import note_file
from notes.deletion import delete_permanently
from notes.models import Note
from tests.client.laptop import snapshot
from tests.support.made_up import password


def test_a_second_sync_changes_nothing_and_sends_no_file(cast, vault, note):
    before = vault.head, snapshot(vault.root)
    vault.sync()
    assert [path for path, _body in vault.portal.requests] == ["/api/v1/vault"]
    cast.owner.agent.add("Moves the revision, and is not for this vault", scope="personal")
    vault.sync()
    assert b"Mondays" not in b"".join(body for _path, body in vault.portal.requests)
    assert (vault.head, snapshot(vault.root), vault.uncommitted) == (*before, [])


def test_an_edit_arrives_and_the_file_keeps_its_name(cast, vault, note):
    path = vault.edit(note, "Mondays", "Tuesdays")
    vault.edit(note, "topic: Code", 'topic: Environment\nrationale: "Why: quiet"')
    assert vault.sync() == 0
    edited = cast.agent.note(note)
    assert (edited["text"], edited["topic"]) == ("Deploy on Tuesdays", "Environment")
    assert (edited["rationale"], edited["pinned"]) == ("Why: quiet", False)
    assert (vault.path_of(note), vault.uncommitted) == (path, [])


def test_new_files_keep_their_names_and_link_to_each_other(cast, vault, note):
    vault.add("A first", "First", 'project: api\nkind: lesson\nrelated: ["[[second|that]]"]')
    vault.add("second", "Second")
    vault.write("notes/Untitled.md", "")
    assert vault.sync() == 0
    first = Note.objects.get(text="First")
    assert (first.kind, first.scope.project.slug, first.pinned) == ("lesson", "api", False)
    assert first.sources.get().label == "notes/A first.md"
    assert [link.target.text for link in first.links_out.all()] == ["Second"]
    assert vault.path_of(first.pk).name == "A first.md"
    assert vault.uncommitted == ["?? notes/Untitled.md"]

    vault.edit(first.pk, '  - "[[second]]"\n', "resources: card:1\n")
    vault.sync()
    assert (first.links_out.count(), first.resources.get().key) == (0, "card:1")


def test_a_bare_file_is_a_personal_note_that_stays_until_it_is_shared(cast, vault, note):
    vault.write("notes/tea.md", "I drink tea\n")
    vault.sync()
    cast.admin.agent.add("Not asked for", scope="personal")
    vault.sync()
    tea = Note.objects.get(text="I drink tea")
    assert tea.scope.is_personal and vault.path_of(tea.pk).name == "tea.md"
    assert "Not asked for" not in vault.history

    vault.edit(tea.pk, "scope: personal", "scope: workspace")
    assert vault.sync() == 1
    assert vault.sync(as_person=True) == 0
    assert "I drink tea" in cast.owner.agent.texts()
    assert "scope: workspace" in vault.read("notes/tea.md")


def test_a_deleted_file_archives_its_note_and_keeps_its_name_in_the_archive(cast, vault, note):
    (path := vault.path_of(note)).unlink()
    vault.sync()
    assert cast.agent.status(note) == "archived"
    assert (vault.names(), vault.names("archive"), vault.uncommitted) == ([], [path.stem], [])


def test_a_rename_is_no_deletion_and_a_copy_is_no_edit(cast, vault, note):
    renamed = vault.path_of(note).rename(vault.root / "notes/Deploying.md")
    vault.write("notes/A copy.md", renamed.read_text())
    vault.sync()
    vault.write("notes/variant.md", vault.path_of(note).read_text().replace("Deploy on", "Rest on"))
    vault.sync()
    assert sorted(cast.agent.texts(status="all")) == ["Deploy on Mondays", "Rest on Mondays"]
    assert (len(vault.names()), vault.uncommitted) == (2, [])


def test_reverting_an_older_sync_undoes_its_edit_alone(cast, vault, note):
    cast.agent.patch(f"notes/{note}", text="Deploy whenever")
    vault.sync()
    wrong = vault.head
    cast.agent.add("Added later", kind="fact", topic="Code")
    vault.sync()
    vault.revert(wrong)
    assert vault.sync() == 0
    assert sorted(cast.agent.texts()) == ["Added later", "Deploy on Mondays"]
    assert "whenever" not in vault.read("INDEX.md")
    assert vault.uncommitted == [] and not (vault.root / "set-aside").exists()


def test_a_revert_is_taken_once(cast, vault, note):
    vault.edit(note, "Mondays", "Fridays")
    vault.sync()
    vault.revert()
    vault.sync()
    assert cast.agent.texts() == ["Deploy on Mondays"]
    cast.agent.patch(f"notes/{note}", text="Deploy on Fridays")
    vault.sync()
    assert cast.agent.texts(status="all") == ["Deploy on Fridays"]
    assert "Fridays" in vault.path_of(note).read_text()


def test_reverting_an_addition_archives_it(cast, vault, note):
    wrong = cast.agent.add("Wrong", kind="fact")
    vault.sync()
    vault.revert()
    vault.sync()
    assert (cast.agent.status(wrong), cast.agent.status(note)) == ("archived", "active")


@pytest.mark.parametrize("as_person", [False, True])
def test_reverting_a_deletion_brings_the_note_back(cast, vault, note, as_person):
    (path := vault.path_of(note)).unlink()
    vault.sync()
    vault.revert()
    assert vault.sync(as_person=as_person) == 0
    [back] = cast.agent.results("notes")
    assert (back["text"], back["id"] == note) == ("Deploy on Mondays", as_person)
    assert (vault.path_of(back["id"]), vault.uncommitted) == (path, [])


def test_an_agent_cannot_revert_a_persons_archiving(cast, vault, note):
    cast.admin.by_hand.delete(f"notes/{note}")
    vault.sync()
    vault.revert()
    assert (vault.sync(), cast.agent.texts()) == (1, [])


def test_an_edit_to_a_pin_opens_a_conflict_and_changes_nothing(cast, vault):
    pin = cast.pin("Use tabs", kind="rule")
    vault.sync()
    before = vault.path_of(pin).read_text()
    vault.edit(pin, "Use tabs", "Use spaces")
    # Even with a person's token, as long as the sync does not ask for their rights.
    vault.sync(portal=type(vault.portal)(cast.admin.by_hand))
    [conflict] = cast.agent.results("conflicts")
    assert (conflict["pinned_note"]["text"], conflict["pinned_note"]["version"]) == ("Use tabs", 1)
    assert (conflict["new_note"]["text"], cast.agent.texts()) == ("Use spaces", ["Use tabs"])
    assert vault.path_of(pin).read_text() == before
    assert "Use spaces" not in vault.read("INDEX.md") + vault.read("core/MEMORY.md")

    vault.path_of(pin).unlink()
    assert vault.sync() == 1
    assert vault.path_of(pin).read_text() == before


def test_as_person_an_edit_pins_and_a_revert_unpins(cast, vault, note, capsys):
    vault.edit(note, "Mondays", "Fridays")
    vault.sync(as_person=True)
    assert "-Deploy on Mondays\n    +Deploy on Fridays" in capsys.readouterr().out
    assert cast.agent.note(note)["pinned"]
    vault.revert()
    vault.sync(as_person=True)
    assert (cast.agent.texts(), cast.agent.note(note)["pinned"]) == (["Deploy on Mondays"], False)


def test_refused_files_stay_as_written_and_out_of_the_history(cast, vault, capsys):
    secret = password()
    edits = [
        ("Plain", f"The password is {secret}"),
        ("Plain", "long " * 101),
        ("kind: fact", f"kind: fact\npassword: {secret}"),
        ("kind: fact", f"kind: [fact\npassword: {secret}"),
        ("pinned: false", "pinned: true"),
        ("scope: workspace", "scope: personal"),
    ]
    ids = [cast.agent.add(f"Plain {number}", kind="fact") for number in range(len(edits))]
    pin = cast.pin("Pinned", kind="fact")
    vault.sync()
    paths = [vault.edit(note_id, *edit) for note_id, edit in zip(ids, edits, strict=True)]
    paths += [vault.edit(pin, "kind: fact", "kind: rule"), vault.add("extra", "No room")]
    paths += [vault.write("notes/old.md", "Şifre".encode("cp1254")), vault.add("a#b", "Name")]
    written = [path.read_bytes() for path in paths]
    cast.configure(max_notes=len(ids) + 1)
    cast.agent.patch(f"notes/{ids[4]}", rationale="The portal moves on")
    before = list(Note.objects.order_by("pk").values())

    for _sync in range(2):
        assert vault.sync() == len(paths)
        assert [path.read_bytes() for path in paths] == written
    assert list(Note.objects.order_by("pk").values()) == before
    assert secret not in vault.history + capsys.readouterr().out

    vault.git("restore", ".")
    vault.git("clean", "-fq")
    assert vault.sync() == 0
    assert "The portal moves on" in vault.path_of(ids[4]).read_text()


def test_an_edit_on_both_sides_loses_neither(cast, vault, note):
    others = [cast.agent.add(text, kind="fact") for text in ("Moved", "Archived", "Deleted")]
    moved, archived, deleted = others
    vault.sync()
    vault.edit(note, "Mondays", "Tuesdays")
    cast.agent.patch(f"notes/{note}", text="Deploy on Fridays")
    vault.edit(moved, "Moved", "Moved, and reworded")
    cast.agent.patch(f"notes/{moved}", topic="People")
    vault.edit(archived, "Archived", "Archived, but reworded")
    cast.agent.delete(f"notes/{archived}")
    vault.path_of(deleted).unlink()
    cast.agent.patch(f"notes/{deleted}", text="Deleted, but reworded")
    assert vault.sync() == 0
    texts = sorted(cast.agent.texts())
    assert texts == [
        "Archived, but reworded",
        "Deleted, but reworded",
        "Deploy on Fridays",
        "Deploy on Tuesdays",
        "Moved, and reworded",
    ]
    files = (note_file.parse(vault.read(f"notes/{name}.md")) for name in vault.names())
    assert sorted(file.text for file in files) == texts
    assert (cast.agent.note(moved)["topic"], vault.uncommitted) == ("People", [])


def test_a_permanently_deleted_note_leaves_and_no_revert_brings_it_back(cast, vault, note):
    delete_permanently(cast.admin.actor, note)
    vault.sync()
    assert "Mondays" not in str(snapshot(vault.root))
    vault.revert()
    assert (vault.sync(as_person=True), Note.objects.count()) == (1, 0)


def test_personal_notes_come_on_request_and_leave_unarchived(cast, vault, note):
    mine = cast.admin.by_hand.add("I like short answers", scope="personal")
    cast.owner.agent.add("Someone else's", scope="personal", links=[note])
    vault.sync()
    assert "short answers" not in vault.history
    vault.sync(personal=True)
    vault.sync()
    assert "short answers" in vault.read("core/USER.md")

    clone = vault.clone(cast.owner)
    clone.sync()
    assert "short answers" not in str(snapshot(clone.root))

    vault.revert()
    vault.sync(personal=False, as_person=True)
    vault.sync(personal=True)
    vault.sync(personal=False)
    assert cast.admin.agent.status(mine) == "active"
    assert "short answers" not in str(snapshot(vault.root))
    assert "Someone else" not in vault.history + clone.history


def test_archiving_many_asks_first(cast, vault, monkeypatch):
    ids = [cast.agent.add(f"Note {number}", kind="fact") for number in range(4)]
    vault.sync()
    for note_id in ids[:3]:
        vault.path_of(note_id).unlink()
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    with pytest.raises(Problem, match="Nothing was changed"):
        vault.sync()
    assert len(cast.agent.texts()) == 4
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    vault.sync()
    assert cast.agent.texts() == ["Note 3"]


def test_a_clone_knows_what_its_origin_knew(cast, vault, note):
    other = cast.agent.add("Other", kind="fact")
    vault.sync()
    clone = vault.clone()
    cast.agent.patch(f"notes/{other}", text="Other, later")
    clone.edit(note, "Mondays", "Fridays")
    clone.sync()
    assert sorted(cast.agent.texts(status="all")) == ["Deploy on Fridays", "Other, later"]

    cast.agent.patch(f"notes/{note}", text="Deploy on Sundays")
    vault.git("pull", "-q", "--ff-only", str(clone.root))
    vault.sync()
    assert sorted(cast.agent.texts(status="all")) == ["Deploy on Sundays", "Other, later"]
