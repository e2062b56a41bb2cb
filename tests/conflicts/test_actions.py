import pytest

from tests.conflicts.texts import NPM, PNPM
from tests.support.cast import refusal, run_jobs


def decide(api, keep, conflict=None):
    conflict = conflict or api.results("conflicts")[0]
    return api.post(f"conflicts/{conflict['id']}/resolve", keep=keep)


@pytest.mark.parametrize(
    ("keep", "pin_status", "new_status", "in_runs"),
    [
        ("pinned", "active", "archived", {PNPM}),
        ("new", "superseded", "active", {NPM}),
        ("both", "active", "active", {PNPM, NPM}),
    ],
)
def test_each_choice(cast, pin, held, keep, pin_status, new_status, in_runs):
    answer = decide(cast.admin.by_hand, keep).json()
    run_jobs()
    assert (answer["pinned_note"]["status"], answer["new_note"]["status"]) == (
        pin_status,
        new_status,
    )
    assert cast.agent.note(held)["pinned"] == (keep == "new")
    context = cast.agent.context()
    assert {text for text in (PNPM, NPM) if text in context} == in_runs
    assert "disputed" not in context and cast.agent.results("conflicts") == []
    assert cast.admin.agent.results("notifications")[0]["read"]
    for note_id in (pin, held):
        history = cast.agent.results(f"notes/{note_id}/history")
        assert (history[0]["event"], history[-1]["member"]) == ("created", "admin")


@pytest.mark.parametrize(("keep", "rejected"), [("pinned", NPM), ("new", PNPM)])
def test_what_was_rejected_does_not_come_back(cast, held, keep, rejected):
    decide(cast.admin.by_hand, keep)
    assert cast.agent.submit(rejected)["outcome"] == "ignored"


def test_a_pair_that_is_right_is_not_raised_again_until_it_is_reworded(cast, scripted, pin, held):
    admin = cast.admin.by_hand
    decide(admin, "both")
    admin.delete(f"notes/{held}")
    for path in (f"{held}/restore", f"{pin}/unpin", f"{pin}/pin"):
        admin.post(f"notes/{path}")
    run_jobs()
    assert cast.agent.status(held) == "active"
    scripted.contradict(PNPM, "Only npm")
    cast.agent.patch(f"notes/{held}", text="Only npm")
    run_jobs()
    assert cast.agent.status(held) == "conflicted"


def test_deciding_twice_changes_nothing_and_says_who_decided(cast, held):
    [conflict] = cast.agent.results("conflicts")
    decide(cast.admin.by_hand, "pinned", conflict)
    again = decide(cast.superuser.by_hand, "new", conflict).json()
    assert (again["kept"], again["decided_by"]) == ("pinned", "admin")
    assert "admin has already decided" in again["message"]
    assert cast.agent.texts() == [PNPM]


def test_a_member_decides_no_shared_conflict(cast, held):
    assert refusal(decide(cast.owner.by_hand, "both")) == (403, "forbidden")


def test_across_scopes_the_new_note_can_only_be_an_exception(cast, pin):
    cast.agent.add(NPM, scope="personal")
    run_jobs()
    [conflict] = cast.agent.results("conflicts")
    assert refusal(decide(cast.admin.by_hand, "pinned", conflict)) == (404, "not_found")
    assert refusal(decide(cast.owner.by_hand, "new")) == (400, "invalid")
    decide(cast.owner.by_hand, "both")
    assert set(cast.agent.texts()) == {NPM, PNPM}
    assert cast.admin.agent.events(pin) == ["created"]


def test_a_note_held_by_two_pins_waits_for_both_decisions(cast, scripted, held):
    scripted.contradict("npm is banned", NPM)
    cast.pin("npm is banned")
    run_jobs()
    decide(cast.admin.by_hand, "both")
    assert cast.agent.status(held) == "conflicted"
    decide(cast.admin.by_hand, "both")
    assert cast.agent.status(held) == "active"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("DELETE", "", None), ("POST", "/unpin", None), ("PATCH", "", {"text": "Use any tool"})],
)
def test_a_conflict_closes_when_its_pin_goes_and_the_note_is_checked_afresh(
    cast, pin, held, method, path, body
):
    cast.pin("Write in English")
    cast.admin.by_hand.send(method, f"notes/{pin}{path}", body)
    assert (cast.agent.results("conflicts"), cast.agent.status(held)) == ([], "checking")
    run_jobs()
    assert cast.agent.status(held) == "active"


def test_rewording_a_held_note_closes_its_conflict_but_relabelling_does_not(cast, held):
    assert cast.agent.patch(f"notes/{held}", kind="fact").json()["status"] == "conflicted"
    assert cast.agent.patch(f"notes/{held}", text="Use ruff").json()["status"] == "checking"
    assert cast.agent.results("conflicts") == []


def test_archiving_a_held_note_takes_the_flag_off_the_pin(cast, pin, held):
    assert cast.agent.delete(f"notes/{held}").json()["status"] == "archived"
    assert not cast.agent.note(pin)["flagged"]


@pytest.mark.parametrize(("keep", "active"), [("new", [NPM]), ("both", [NPM, PNPM])])
def test_a_held_note_has_its_place_so_the_ceiling_stops_no_decision(cast, held, keep, active):
    cast.configure(max_notes=2)
    assert decide(cast.admin.by_hand, keep).status_code == 200
    assert cast.agent.texts() == active


def test_held_notes_count_against_the_ceiling(cast, pin):
    cast.configure(max_notes=6)
    body = {"scope": "workspace", "conflicts_with": pin}
    answers = [cast.agent.post("notes", text=f"Use npm {n}", **body).status_code for n in range(30)]
    assert answers == [201] * 5 + [409] * 25


def test_undoing_the_archiving_of_a_held_note_holds_it_again(cast, pin, held):
    cast.admin.by_hand.delete(f"notes/{held}")
    assert cast.admin.by_hand.post(f"notes/{held}/restore").json()["status"] == "conflicted"
    assert [c["pinned_note"]["id"] for c in cast.agent.results("conflicts")] == [pin]


def test_both_are_right_says_so_if_another_conflict_will_still_hold_the_note(cast, scripted, held):
    def page():
        return cast.admin.browser.get(f"/w/team/notes/{held}/").text

    assert "Both notes are active" in page()
    scripted.contradict("Use yarn", NPM)
    cast.pin("Use yarn")
    run_jobs()
    assert "until its other conflict is decided" in page() and "Both notes are active" not in page()
