import json

import pytest
from django.apps import apps

from memoryportal.vault.note_file import NoteFile, render
from memoryportal.workspaces.locks import changing
from notes import lifecycle
from notes.models import Note
from tests.support.cast import refusal
from tests.support.made_up import password

RULES = "- Rule: use C#\n- Rule: use C++\n"


def exported(text, **fields):
    return render(NoteFile(text=text, id=7, workspace="elsewhere", **fields))


def row_counts():
    return {model: model.objects.count() for model in apps.get_models()}


def outcomes(receipts):
    return [receipt["outcome"] for receipt in receipts]


def test_a_preview_stores_nothing(agent):
    before = row_counts()
    plan = agent.preview(RULES, scope="personal", project="api")
    assert [note["text"] for note in plan["new"]] == ["Rule: use C#", "Rule: use C++"]
    assert row_counts() == before


def test_notes_arrive_personal_and_unpinned_with_file_and_line(admin):
    note = admin.api.note(admin.run(RULES)[1]["note"])
    assert (note["scope"], note["pinned"], note["source"]["channel"]) == ("personal", False, "file")
    assert (note["source"]["place"], note["source"]["spot"]) == ("AGENTS.md", "2")


def test_private_files_stay_personal_when_the_rest_is_shared(agent):
    files = {"CLAUDE.md": "Ours", "CLAUDE.local.md": "Mine", "me.md": "---\ntype: user\n---\nMe"}
    new = agent.preview(files, project="api")["new"]
    assert [(note["scope"], note["project"]) for note in new] == [
        ("project", "api"),
        ("personal", "api"),
        ("personal", "api"),
    ]


def test_secrets_are_listed_and_cost_no_neighbour(agent):
    lines = [
        "Hosts:\n- web",
        f"- password: {password()}",
        "\n" + "word " * 101,
        f"\n| Name | Value |\n|-|-|\n| Password | {password()} |",
        f"\nRun:\n```sh\nexport DB_PASSWORD={password()}\n```",
        "A bell \a rings.",
    ]
    plan = agent.preview("\n".join(lines))
    assert [note["text"] for note in plan["new"]] == [
        "Hosts: web",
        " ".join(["word"] * 100),
        "word",
    ]
    reasons = {part["line"]: part["reason"] for part in plan["skipped"]}
    assert "control character" in reasons.pop(15)
    assert sorted(reasons) == [3, 9, 11] and all("password, key" in r for r in reasons.values())
    assert password() not in json.dumps(plan)


def test_a_note_that_skipped_the_preview_meets_the_same_gate(agent):
    notes = [{"file": "a.md", "line": 1, "text": text} for text in (f"şifre: {password()}", "Fine")]
    receipts = agent.store([note | {"pinned": True, "scope": "workspace"} for note in notes])
    assert outcomes(receipts) == ["refused", "created"]
    assert not Note.objects.get().pinned


def merge(cast, note_id):
    survivor = cast.agent.add("Write it in C#")
    with changing(cast.workspace):
        lifecycle.merge(Note.objects.get(pk=note_id), Note.objects.get(pk=survivor))


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda cast, note_id: None,
        merge,
        lambda cast, note_id: cast.agent.patch(f"notes/{note_id}", text="Rule: use F#"),
        lambda cast, note_id: cast.agent.delete(f"notes/{note_id}"),
        lambda cast, note_id: cast.agent.add("Rule: use F#", supersedes=note_id),
    ],
    ids=["nothing", "merged", "reworded", "archived", "superseded"],
)
def test_importing_again_adds_no_row_whoever_does_it(cast, agent, admin, meanwhile):
    meanwhile(cast, agent.run(RULES, scope="workspace")[0]["note"])
    before = row_counts()
    for importer in (agent, admin):
        assert importer.preview(f"\n\n{RULES}", scope="workspace")["new"] == []
        assert outcomes(importer.run(f"\n\n{RULES}", scope="workspace")) == ["known"] * 2
    assert row_counts() == before


def test_a_repeat_within_one_import_is_listed(agent):
    plan = agent.preview({"AGENTS.md": "Use Go.", "CLAUDE.md": "- use Go"})
    assert plan["skipped"] == [
        {"file": "CLAUDE.md", "line": 1, "reason": "It repeats AGENTS.md:1."}
    ]


def test_another_members_personal_note_is_not_known(agent, admin):
    agent.run(RULES)
    assert len(admin.preview(RULES)["new"]) == 2


def test_pinning_takes_someone_who_could_pin_by_hand(agent, member):
    for importer, scope in ((agent, "personal"), (member, "workspace")):
        response = importer.api.post("imports/preview", files=[], scope=scope, pinned=True)
        assert refusal(response) == (403, "forbidden")
    member.run(RULES, pinned=True)
    assert [note.pinned_by_hand for note in Note.objects.all()] == [True, True]


def test_a_later_import_pins_but_does_not_undo_an_unpinning(admin):
    first, _second = (receipt["note"] for receipt in admin.run(RULES))
    assert outcomes(admin.run(RULES, pinned=True)) == ["pinned"] * 2
    admin.api.post(f"notes/{first}/unpin")
    assert outcomes(admin.run(RULES, pinned=True)) == ["known"] * 2


def test_the_ceiling_is_foretold_and_then_holds(cast, agent):
    cast.configure(max_notes=1)
    assert "no room for at least 1" in agent.preview(RULES, scope="workspace")["notices"][0]
    assert outcomes(agent.run(RULES, scope="workspace")) == ["created", "refused"]


def test_an_exported_note_keeps_all_that_it_had(admin):
    fields = {"kind": "decision", "topic": "Billing", "scope": "project", "project": "web"}
    fields |= {"pinned": True, "rationale": "It: 'works'", "resources": ["card:1"]}
    text = "# Not a heading\n---\n- [[nor a link]] **ş**"
    [receipt] = admin.run({"notes/a.md": exported(text, **fields)}, scope="workspace")
    note = admin.api.note(receipt["note"])
    assert {name: note[name] for name in (*fields, "text")} == fields | {"text": text}


def test_an_admin_brings_project_topic_and_confirmation_along(admin, member):
    files = {"a.md": exported("Use Go", project="shop", topic="Backend", confirmed=True)}
    assert "project is unknown" in member.preview(files)["skipped"][0]["reason"]
    assert admin.preview(files)["notices"] == ["These projects will be added: shop."]
    note = Note.objects.get(pk=admin.run(files)[0]["note"])
    assert (note.scope.project.slug, note.confirmed, note.pinned) == ("shop", True, False)
    assert (note.topic.name, note.topic.agent_made) == ("Backend", False)


def test_an_export_loses_its_pins_to_an_agent_token_and_says_so(agent):
    plan = agent.preview({"a.md": exported("Use Go", scope="workspace", pinned=True)})
    assert not plan["new"][0]["pinned"] and "person token" in plan["notices"][0]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (exported("Old", status="archived"), "no longer"),
        (exported("Held", status="conflicted"), "conflict"),
        (exported("There", scope="personal", project="gone"), "project is unknown"),
        (exported("Odd", scope="galaxy"), "scope must be"),
        (exported("Broken", topic="x").replace("topic: x", "topic: a: b"), "not valid YAML"),
    ],
)
def test_an_exported_note_that_cannot_come_is_listed(admin, content, reason):
    plan = admin.preview({"notes/a.md": content})
    assert plan["new"] == [] and reason in plan["skipped"][0]["reason"]


def test_links_reach_no_hidden_note_and_an_agent_links_no_pin(cast):
    pin, plain = cast.pin("Pinned"), cast.agent.add("Plain")
    hidden = cast.admin.agent.add("Hidden", scope="personal")
    pairs = [(pin, plain), (plain, hidden), (hidden, plain), (plain, pin), (plain, pin)]
    links = [{"note": note, "targets": [target]} for note, target in pairs]
    receipts = cast.agent.post("imports/links", links=links).json()["results"]
    assert outcomes(receipts) == ["refused"] * 3 + ["created", "known"]
