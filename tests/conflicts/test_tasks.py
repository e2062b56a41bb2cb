import pytest

from memoryportal.background import local_models
from tests.conflicts.texts import NPM, PNPM
from tests.support.cast import refusal, run_jobs


@pytest.mark.parametrize(
    ("kind", "born"),
    [
        *((kind, "checking") for kind in ("rule", "constraint", "decision", None)),
        *((kind, "active") for kind in ("fact", "lesson", "reference")),
    ],
)
def test_every_kind_is_checked_and_those_that_steer_wait_for_it(cast, pin, kind, born):
    harmless, contrary = (cast.agent.add(text, kind=kind) for text in ("Use ruff", NPM))
    assert cast.agent.status(harmless) == cast.agent.status(contrary) == born
    assert (NPM in cast.agent.context()) == (born == "active")
    run_jobs()
    assert (cast.agent.status(harmless), cast.agent.status(contrary)) == ("active", "conflicted")
    assert [entry["note"] for entry in cast.admin.agent.results("notifications")] == [contrary]


def test_the_pin_stays_in_runs_flagged_and_the_new_note_enters_none(cast, pin, held):
    context = cast.agent.context()
    assert f"pinned, disputed] {PNPM}" in context and NPM not in context
    assert cast.agent.texts(q="npm") == [PNPM]
    [conflict] = cast.agent.results("conflicts")
    assert (conflict["pinned_note"]["id"], conflict["new_note"]["id"]) == (pin, held)
    assert (conflict["pinned_note"]["flagged"], conflict["pinned_note"]["version"]) == (True, 1)
    [notification] = cast.admin.agent.results("notifications")
    assert notification["url"].endswith(f"/w/team/notes/{held}/") and not notification["read"]
    assert cast.agent.results("notifications") == []


def test_repeating_a_held_note_does_not_release_it(cast, held):
    answer = cast.admin.agent.submit(NPM, dictated=True, quote="use npm")
    run_jobs()
    assert (answer["outcome"], cast.agent.status(held)) == ("merged", "conflicted")
    assert len(cast.admin.agent.results("notifications")) == 1


@pytest.mark.parametrize(
    ("pin_place", "note_place", "status"),
    [
        ({}, {"project": "api"}, "conflicted"),
        ({"project": "api"}, {}, "conflicted"),
        ({"project": "api"}, {"project": "web"}, "active"),
        ({"project": "api"}, {"scope": "personal"}, "conflicted"),
        ({"scope": "personal"}, {"scope": "personal", "project": "api"}, "conflicted"),
        ({"scope": "personal"}, {}, "active"),
    ],
)
@pytest.mark.parametrize("pin_first", [True, False])
def test_a_pin_binds_where_it_applies_whichever_came_first(
    cast, pin_place, note_place, status, pin_first
):
    if pin_first:
        cast.pin(PNPM, **pin_place)
        run_jobs()
    note_id = cast.admin.agent.add(NPM, **note_place)
    run_jobs()
    cast.pin(PNPM, **pin_place)
    run_jobs()
    assert cast.admin.agent.status(note_id) == status


def test_a_personal_pin_binds_nobody_elses_notes(cast):
    cast.pin(PNPM, scope="personal")
    assert cast.agent.submit(NPM, scope="personal")["note"]["status"] == "active"
    run_jobs()
    assert cast.agent.texts() == [NPM]


def test_a_personal_conflict_exists_for_its_owner_alone(cast, pin):
    note_id = cast.agent.add(NPM, scope="personal")
    run_jobs()
    for api, knows in ((cast.agent, True), (cast.admin.agent, False)):
        signs = [
            api.results("conflicts"),
            api.results("notifications"),
            api.note(pin)["flagged"],
            "flagged" in api.events(pin),
            "disputed" in api.context(),
        ]
        assert [bool(sign) for sign in signs] == [knows] * 5
    assert cast.agent.status(note_id) == "conflicted"


@pytest.mark.parametrize("scope", ["workspace", "personal"])
def test_a_note_by_hand_is_never_held_but_the_conflict_is_shown_once(cast, scope):
    cast.pin(NPM, scope=scope)
    cast.pin(PNPM)
    run_jobs()
    assert set(cast.admin.agent.texts()) == {NPM, PNPM}
    assert len(cast.admin.agent.results("conflicts")) == 1


def test_a_dictated_note_is_checked_against_other_pins(cast, pin):
    note_id = cast.admin.agent.add(NPM, dictated=True, quote="use npm")
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"


def test_of_two_contradicting_dictations_one_stays_active(cast):
    for text in (PNPM, NPM):
        cast.admin.agent.add(text, kind="fact", dictated=True, quote=text)
    run_jobs()
    assert len(cast.agent.texts()) == len(cast.agent.results("conflicts")) == 1


def test_an_agent_can_declare_a_conflict(cast, pin):
    assert cast.agent.submit("Use bun", conflicts_with=pin)["note"]["status"] == "conflicted"
    run_jobs()
    assert len(cast.agent.results("conflicts")) == 1


def test_a_shared_note_is_never_declared_against_a_personal_pin(cast):
    pin = cast.owner.by_hand.add(PNPM, scope="personal")
    response = cast.agent.post("notes", text=NPM, scope="workspace", conflicts_with=pin)
    assert refusal(response) == (400, "invalid")


def test_an_edited_or_restored_note_is_checked_again(cast, pin):
    note_id = cast.agent.add("Use ruff", kind="rule")
    run_jobs()
    assert cast.agent.patch(f"notes/{note_id}", text=NPM).json()["status"] == "checking"
    cast.agent.delete(f"notes/{note_id}")
    run_jobs()
    assert cast.admin.by_hand.post(f"notes/{note_id}/restore").json()["status"] == "checking"
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"


def test_an_edited_pin_holds_what_now_contradicts_it(cast):
    note_id, pin = cast.agent.add(NPM), cast.pin("Use any package manager")
    run_jobs()
    cast.admin.by_hand.patch(f"notes/{pin}", text=PNPM)
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"


@pytest.mark.parametrize("race", ["edit", "pin"])
def test_a_change_while_the_model_thinks_is_not_released_unchecked(cast, scripted, race):
    cast.pin(PNPM if race == "edit" else "Write in English")
    run_jobs()
    note_id = cast.agent.add("Use ruff" if race == "edit" else NPM)
    scripted.meanwhile = {
        "edit": lambda: cast.agent.patch(f"notes/{note_id}", text=NPM),
        "pin": lambda: cast.pin(PNPM),
    }[race]
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"
    assert "cleared" not in cast.agent.events(note_id)


def test_without_the_model_notes_wait_and_a_released_one_is_still_checked(cast, pin, scripted):
    local_models.judge.value = None
    ids = [cast.agent.add(text) for text in ("Use ruff", "Use mypy", NPM)]
    run_jobs()
    assert [cast.agent.status(pk) for pk in ids] == ["checking"] * 3
    assert "worker is not running" in cast.admin.browser.get("/w/team/").text
    assert cast.admin.by_hand.post(f"notes/{ids[2]}/release").json()["status"] == "active"
    local_models.judge.value = scripted
    run_jobs()
    assert [cast.agent.status(pk) for pk in ids] == ["active", "active", "conflicted"]


@pytest.mark.parametrize("scope", ["workspace", "personal"])
def test_a_dictation_that_overtakes_a_pins_own_check_is_still_the_one_held(cast, scope):
    pin = cast.pin(PNPM)
    note_id = cast.admin.agent.add(NPM, kind="fact", scope=scope, dictated=True, quote="use npm")
    run_jobs()
    [conflict] = cast.admin.agent.results("conflicts")
    assert (conflict["pinned_note"]["id"], conflict["new_note"]["id"]) == (pin, note_id)
    assert cast.admin.agent.texts() == [PNPM]


def test_an_agents_rationale_is_checked_too(cast, pin):
    born_so = cast.agent.add("Builds are slow", kind="fact", rationale=NPM)
    amended = cast.agent.add("Installs are slow", kind="fact")
    run_jobs()
    answer = cast.agent.patch(f"notes/{amended}", kind="rule", rationale=NPM).json()
    assert answer["status"] == "checking"
    run_jobs()
    assert [cast.agent.status(pk) for pk in (born_so, amended)] == ["conflicted"] * 2


def test_a_conflict_can_be_declared_for_a_note_that_is_already_there(cast, pin):
    note_id = cast.agent.add("Use bun")
    run_jobs()
    note = cast.agent.submit("Use bun", conflicts_with=pin)["note"]
    assert (note["id"], note["status"]) == (note_id, "conflicted")


def test_archiving_a_held_note_and_posting_it_as_a_fact_is_no_way_in(cast, held):
    cast.agent.delete(f"notes/{held}")
    assert cast.agent.submit(NPM, kind="fact")["note"]["status"] == "checking"
