import unicodedata

import pytest
from django.db import IntegrityError

from notes.models import Note
from tests.support.cast import refusal, run_jobs
from tests.support.made_up import made_up


def test_a_new_note_is_created_provisional_in_the_inbox(cast):
    response = cast.agent.post("notes", text="  CI uses Python 3.12 ")
    assert (response.status_code, response.json()["outcome"]) == (201, "created")
    note = response.json()["note"]
    expected = {"text": "CI uses Python 3.12", "status": "active", "topic": "Inbox", "version": 1}
    assert note.items() >= (expected | {"pinned": False, "confirmed": False}).items()
    assert (note["source"]["by"], note["source"]["member"]) == ("agent", "owner")
    assert cast.agent.note(note["id"]) == note


@pytest.mark.parametrize(
    ("given", "scope", "project"),
    [
        ({}, "personal", None),
        ({"scope": None}, "personal", None),
        ({"project": "api"}, "project", "api"),
        ({"scope": "personal", "project": "api"}, "personal", "api"),
        ({"scope": " Workspace"}, "workspace", None),
    ],
)
def test_the_scope_is_personal_unless_said(cast, given, scope, project):
    note = cast.agent.post("notes", text="A note", **given).json()["note"]
    assert (note["scope"], note["project"]) == (scope, project)


@pytest.mark.parametrize("again", ["CI uses Python", "CI  uses\nPython.", "cI uses Python "])
def test_identical_text_merges_and_adds_a_source(cast, again):
    first = cast.agent.add("CI uses Python")
    answer = cast.teammate.agent.submit(again)
    assert (answer["outcome"], answer["note"]["id"]) == ("merged", first)
    assert [source["member"] for source in answer["note"]["sources"]] == ["owner", "teammate"]


def test_texts_that_differ_in_a_symbol_are_two_notes(cast):
    assert cast.agent.add("Use C++ style") != cast.agent.add("Use C# style")


def test_the_same_text_in_another_scope_is_another_note(cast):
    ids = {
        cast.agent.add("Same", scope="personal"),
        cast.teammate.agent.add("Same", scope="personal"),
    }
    assert len(ids | {cast.agent.add("Same"), cast.agent.add("Same", project="api")}) == 4


def test_length_is_counted_after_nfc_and_trimming(cast):
    text = unicodedata.normalize("NFD", "ş" * 500)
    assert cast.agent.submit(f" {text}\n")["note"]["text"] == "ş" * 500


def test_the_database_refuses_an_overlong_note_too(cast):
    cast.agent.add("Short")
    with pytest.raises(IntegrityError):
        Note.objects.update(text="x" * 501)


@pytest.mark.parametrize("kind", ["Rule", " rule ", "kural", "KURAL"])
def test_a_kind_is_understood_in_either_language_and_any_case(cast, kind):
    assert cast.agent.submit("A note", kind=kind)["note"]["kind"] == "rule"


def test_a_retry_with_the_same_key_is_ignored(cast):
    def send(text, api=cast.agent):
        return api.send("POST", "notes", {"text": text}, headers={"Idempotency-Key": "k1"})

    note_id = send("Once").json()["note"]["id"]
    cast.agent.patch(f"notes/{note_id}", text="Edited since")
    retry = send("Once").json()
    assert (retry["outcome"], retry["note"]["id"]) == ("ignored", note_id)
    assert retry["note"]["source_count"] == 1
    assert refusal(send("Another note")) == (400, "invalid")
    assert send("Once", cast.teammate.agent).json()["outcome"] == "created"


def test_an_agent_cannot_bring_back_what_a_person_archived(cast):
    note_id = cast.agent.add("Deploy on Fridays")
    cast.admin.by_hand.delete(f"notes/{note_id}")
    assert cast.agent.submit("Deploy on Fridays")["outcome"] == "ignored"
    other = cast.agent.add("Something else")
    assert refusal(cast.agent.patch(f"notes/{other}", text="Deploy on Fridays")) == (400, "invalid")
    assert cast.admin.by_hand.submit("Deploy on Fridays")["outcome"] == "created"


def test_what_an_agent_archived_can_be_said_anew(cast):
    cast.agent.delete(f"notes/{cast.agent.add('Deploy on Fridays')}")
    assert cast.agent.submit("Deploy on Fridays")["outcome"] == "created"


def test_a_note_by_hand_is_pinned_and_pins_an_identical_one(cast):
    assert cast.admin.by_hand.submit("Mine")["note"]["pinned"]
    note_id = cast.agent.add("An agent said it first")
    note = cast.admin.by_hand.submit("An agent said it first")["note"]
    assert (note["id"], note["pinned"], note["confirmed"]) == (note_id, True, True)


def test_a_person_pins_their_own_fields_and_not_an_agents(cast):
    note_id = cast.agent.add("Review every PR", kind="reference", rationale="Unless it is mine")
    note = cast.admin.by_hand.submit("Review every PR", kind="rule", topic="Code")["note"]
    assert (note["kind"], note["rationale"], note["topic"]) == ("rule", "", "Code")
    assert (
        cast.agent.results(f"notes/{note_id}/history")[-1]["earlier_rationale"]
        == "Unless it is mine"
    )


def test_an_agent_is_told_that_it_cannot_link_a_pin(cast):
    cast.pin("Mine")
    answer = cast.agent.submit("Mine", resources=["card:1"])
    assert answer["note"]["resources"] == [] and "pinned" in answer["message"]


def test_other_tools_ids_may_look_random(cast):
    key = f"doc:{made_up(44)}"
    assert cast.agent.submit("A note", resources=[key])["note"]["resources"] == [key]
    assert cast.agent.run(session=key)["id"] == cast.agent.run(session=key)["id"]


def test_a_chain_of_waiting_replacements_leaves_only_the_last(cast, scripted):
    note_id = cast.agent.add("Port 0")
    cast.pin("Write in English")
    cast.configure(max_notes=2)
    for port in range(1, 5):
        note_id = cast.agent.add(f"Port {port}", supersedes=note_id)
    run_jobs()
    assert cast.agent.texts() == ["Port 4", "Write in English"]


def test_a_member_writes_no_shared_note_by_hand(cast):
    response = cast.owner.by_hand.post("notes", text="Mine", scope="workspace")
    assert refusal(response) == (403, "forbidden")


@pytest.mark.parametrize(
    ("person", "scope", "pinned"),
    [("admin", "workspace", True), ("owner", "personal", True), ("owner", "workspace", False)],
)
def test_a_dictated_note_is_pinned_if_its_person_could_write_it(cast, person, scope, pinned):
    agent = getattr(cast, person).agent
    answer = agent.submit("Be brief", scope=scope, dictated=True, quote="always be brief")
    assert answer["note"]["pinned"] == pinned
    assert answer["note"]["source"]["quote"] == "always be brief"
    assert ("ordinary note" in answer["message"]) != pinned


def test_dictation_needs_the_quote(cast):
    assert refusal(cast.agent.post("notes", text="Be brief", dictated=True)) == (400, "invalid")


def test_in_a_chat_run_an_agent_saves_only_dictation(cast):
    run = cast.agent.run(mode="chat")["id"]
    assert refusal(cast.agent.post("notes", text="A guess", run=run)) == (403, "not_dictated")
    assert (
        cast.agent.post("notes", text="Said", run=run, dictated=True, quote="q").status_code == 201
    )


def test_a_replacement_supersedes_and_links_the_old_note(cast):
    old = cast.agent.add("CI uses Python 3.11", topic="Environment")
    answer = cast.agent.submit("CI uses Python 3.12", supersedes=old)
    assert (answer["outcome"], answer["note"]["topic"]) == ("superseded", "Environment")
    assert cast.agent.note(old)["superseded_by"] == answer["note"]["id"]
    assert cast.agent.texts() == ["CI uses Python 3.12"]
    assert cast.agent.submit("CI uses Python 3.12", supersedes=old)["outcome"] == "merged"


def test_the_old_note_stays_active_until_its_replacement_is(cast, scripted):
    old = cast.agent.add("Lint with flake8", kind="rule")
    cast.pin("Write in English")
    new = cast.agent.add("Lint with ruff", kind="rule", supersedes=old)
    assert (cast.agent.status(old), cast.agent.status(new)) == ("active", "checking")
    run_jobs()
    assert (cast.agent.status(old), cast.agent.status(new)) == ("superseded", "active")


def test_a_note_pinned_while_its_replacement_waits_is_not_superseded(cast, scripted):
    old = cast.agent.add("Lint with flake8", kind="rule")
    cast.pin("Write in English")
    cast.agent.add("Lint with ruff", kind="rule", supersedes=old)
    cast.admin.by_hand.post(f"notes/{old}/pin")
    run_jobs()
    assert cast.agent.status(old) == "active"


def test_only_a_person_supersedes_a_pin_and_nobody_across_scopes(cast):
    pin = cast.pin("Use pnpm")
    body = {"text": "Use yarn", "scope": "workspace", "supersedes": pin}
    assert refusal(cast.admin.agent.post("notes", **body)) == (403, "pinned")
    assert refusal(cast.admin.by_hand.post("notes", text="x", supersedes=pin)) == (400, "invalid")
    assert cast.admin.by_hand.post("notes", **body).json()["outcome"] == "superseded"
    assert cast.agent.texts() == ["Use yarn"]


def test_links_and_resources_are_kept(cast):
    first = cast.agent.add("First")
    note = cast.agent.submit("Second", links=[first], resources=["card:ENG-12"])["note"]
    assert note["resources"] == ["card:ENG-12"]
    assert note["links"] == [{"note": first, "relation": "related"}]
    assert cast.agent.note(first)["links"] == [{"note": note["id"], "relation": "related"}]


class TestConfirmation:
    def test_a_run_that_was_not_given_the_note_confirms_it(self, cast):
        earlier_run = cast.teammate.agent.run()["id"]
        cast.agent.add("The cache needs warming")
        answer = cast.teammate.agent.submit("The cache needs warming", run=earlier_run)
        assert answer["note"]["confirmed"]

    def test_an_echo_of_recalled_memory_does_not(self, cast):
        cast.agent.add("The cache needs warming")
        answer = cast.agent.submit("The cache needs warming", run=cast.agent.run()["id"])
        assert (answer["outcome"], answer["note"]["confirmed"]) == ("merged", False)

    def test_an_echo_of_a_search_does_not(self, cast):
        run = cast.agent.run()["id"]
        cast.agent.add("The cache needs warming")
        cast.agent.get("notes", q="cache", run=run)
        assert not cast.agent.submit("The cache needs warming", run=run)["note"]["confirmed"]

    def test_a_retry_in_the_same_run_does_not(self, cast):
        run = cast.agent.run()["id"]
        cast.agent.add("The cache needs warming", run=run)
        answer = cast.agent.submit("The cache needs warming", run=run)
        assert (answer["outcome"], answer["note"]["confirmed"]) == ("ignored", False)

    def test_a_person_saying_it_again_does_but_a_forked_transcript_does_not(self, cast):
        def dictate(quote):
            run = cast.agent.run(mode="chat")["id"]
            return cast.agent.submit("No emoji", run=run, dictated=True, quote=quote)["note"]

        dictate("please, no emoji")
        assert not dictate("please, no emoji")["confirmed"]
        assert dictate("I told you: no emoji")["confirmed"]

    def test_leaving_the_run_out_the_first_time_does_not(self, cast):
        run = cast.agent.run()["id"]
        cast.agent.add("The cache needs warming")
        assert not cast.agent.submit("The cache needs warming", run=run)["note"]["confirmed"]
