"""Memory follows a repository's files. Ids and history survive, and no side's edit is lost."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memoryportal.imports import follow as following
from notes.models import Note
from tests.support.cast import refusal, run_jobs
from tests.support.made_up import password

TABS, GO, TESTS = "Indent with tabs", "Write services in Go", "Run the tests before each commit"
FILE = f"# Shop\n## Style\n- {TABS}\n- {GO}\n## Work\n- {TESTS}\n"


def ids():
    return dict(Note.objects.live().values_list("text", "pk"))


def actions(report):
    return sorted(change["action"] for change in report["changes"])


def given_to_a_run(cast, **fields):
    lines = cast.agent.context(**fields).splitlines()
    return [line.partition("] ")[2] for line in lines if line.lstrip().startswith("- [")]


@pytest.fixture
def first(agent):
    assert actions(agent.follow(FILE)) == ["added"] * 3
    return ids()


def test_following_again_changes_nothing(cast, agent, first):
    revision = cast.workspace.revision
    report = agent.follow(FILE.replace("\n", "\r\n"))
    assert (report["changes"], report["unchanged"]) == ([], 3)
    assert cast.workspace.revision == revision


@pytest.mark.parametrize("edited", ["Write new services in Go or Rust", "Go only"])
def test_an_edited_line_keeps_its_note_and_history(cast, agent, first, edited):
    assert actions(agent.follow(FILE.replace(GO, edited))) == ["edited"]
    assert ids()[edited] == first[GO]
    assert cast.agent.results(f"notes/{first[GO]}/history")[-1]["earlier_text"] == GO


def test_lines_headings_and_files_move_and_keep_their_notes(cast, agent, first):
    moved = {
        "CLAUDE.md": f"# Store\n## Habits\n- Be brief\n- {TESTS}\n- {TABS}\n",
        "api/AGENTS.md": f"- {GO}\n",
    }
    agent.follow(moved)
    assert ids().items() > first.items()
    assert given_to_a_run(cast) == ["Be brief", TESTS, TABS]
    assert cast.agent.note(first[TABS])["section"] == "Store › Habits"
    assert cast.agent.note(first[GO])["paths"] == ["api/**"]
    assert agent.follow(moved)["changes"] == []


def test_a_line_edited_while_its_file_is_renamed_keeps_its_note(agent, first):
    agent.follow({"CLAUDE.md": FILE.replace(TESTS, f"{TESTS} and push")})
    assert set(ids().values()) == set(first.values())


def test_a_deleted_line_is_archived_and_returns_with_its_id(cast, agent, first):
    assert actions(agent.follow(FILE.replace(f"- {GO}\n", ""))) == ["archived"]
    assert cast.agent.status(first[GO]) == "archived"
    assert actions(agent.follow(FILE)) == ["restored"]
    assert given_to_a_run(cast) == [TABS, GO, TESTS] and ids() == first


def test_check_says_what_would_change_and_changes_nothing(cast, agent, first):
    swapped = FILE.replace(f"{TABS}\n- {GO}", f"{GO}\n- {TABS}")
    revision = cast.workspace.revision
    assert actions(agent.follow(swapped, check=True)) == ["moved"]
    assert actions(agent.follow(f"{FILE}- More", check=True)) == ["added"]
    assert cast.workspace.revision == revision


def test_what_was_done_in_the_portal_stands_while_the_file_says_the_same(cast, agent, first):
    cast.agent.patch(f"notes/{first[GO]}", text="Write services in Zig")
    cast.agent.patch(f"notes/{first[TESTS]}", paths=["src/**"])
    cast.admin.by_hand.delete(f"notes/{first[TABS]}")
    assert agent.follow(FILE)["changes"] == []
    assert given_to_a_run(cast) == ["Write services in Zig"]


def test_a_note_edited_on_both_sides_loses_neither(cast, agent, first):
    cast.agent.patch(f"notes/{first[GO]}", text="Write services in Zig")
    edited = FILE.replace(GO, "Write services in Rust")
    assert actions(agent.follow(edited)) == ["both_kept"]
    assert ids()["Write services in Zig"] == first[GO] and "Write services in Rust" in ids()
    assert agent.follow(edited)["changes"] == []


def test_a_file_never_changes_or_removes_a_pin(cast, agent, first):
    for text in (GO, TABS):
        cast.admin.by_hand.post(f"notes/{first[text]}/pin")
    edited = f"# Shop\n## Obsolete\n- Write services in Rust\n## Work\n- {TESTS}\n"
    assert actions(agent.follow(edited)) == ["both_kept", "let_go"]
    assert sorted(given_to_a_run(cast)) == [TESTS, f"Shop › Style: {TABS}", f"Shop › Style: {GO}"]
    [conflict] = cast.admin.by_hand.results("conflicts")
    assert conflict["new_note"]["text"] == "Write services in Rust"
    assert agent.follow(edited)["changes"] == []


def test_an_admin_can_have_pins_follow(cast, admin, agent):
    admin.follow(FILE, pinned=True)
    first = ids()
    assert actions(admin.follow(FILE.replace(GO, f"{GO} 1.24"), pinned=True)) == ["edited"]
    assert cast.agent.note(first[GO])["pinned"] and ids()[f"{GO} 1.24"] == first[GO]
    agent.follow(FILE, pinned=True, status=403)


def test_imported_notes_are_followed_and_not_doubled(agent):
    agent.run(FILE, scope="workspace")
    imported = ids()
    edited = FILE.replace(GO, f"{GO} 1.24").replace(f"- {TABS}\n", "")
    assert actions(agent.follow(edited)) == ["adopted", "edited"]
    assert set(ids().values()) == set(imported.values())


def test_a_line_that_an_agent_said_before_is_not_doubled(cast, agent):
    cast.agent.add(GO)
    agent.follow(FILE)
    assert given_to_a_run(cast).count(GO) == 1 and agent.follow(FILE)["changes"] == []


def test_followed_notes_have_a_ceiling_of_their_own(cast, agent):
    cast.configure(max_notes=1, max_followed_notes=2)
    report = agent.follow(FILE)
    assert len(report["changes"]) == 2 and "2 notes follow" in report["refused"][0]["reason"]
    cast.agent.add("One of the usual kind")
    assert refusal(cast.agent.post("notes", text="Two", scope="workspace")) == (409, "memory_full")


@pytest.mark.parametrize(
    "damaged", ["<<<<<<< HEAD\n=======\n>>>>>>> b\n", "x " * 300_000], ids=["merging", "too long"]
)
def test_a_file_that_cannot_be_read_costs_no_note(agent, first, damaged):
    assert "AGENTS.md" in agent.follow(damaged, status=400)["error"]["message"]
    assert ids() == first


def test_a_line_that_gains_a_secret_is_reported_and_not_stored(agent, first):
    report = agent.follow(FILE.replace(GO, f"{GO}, password: {password()}"))
    assert report["skipped"][0]["line"] == 4 and password() not in str((report, ids()))


def test_another_repository_does_not_take_the_first_ones_notes(agent):
    agent.follow(FILE, repository="https://git.example.com/team/shop.git")
    first, other = ids(), {"repository": "git@git.example.com:team/site"}
    assert agent.follow(FILE, repository="git@git.example.com:team/shop")["changes"] == []
    assert "team/shop" in agent.follow("- Be brief", status=400, **other)["error"]["message"]
    agent.follow(f"- Be brief\n- {GO}", beside_others=True, **other)
    assert agent.follow(f"- Be brief\n- {GO}", **other)["changes"] == []
    assert Note.objects.live().filter(pk__in=first.values()).count() == 3


def test_a_request_that_runs_out_of_time_is_finished_by_the_next(cast, agent, monkeypatch):
    monkeypatch.setattr(following, "SECONDS", 0)
    assert [agent.follow(FILE)["remaining"] for _request in range(3)] == [2, 1, 0]
    assert given_to_a_run(cast) == [TABS, GO, TESTS]


def test_the_model_neither_merges_nor_supersedes_what_a_file_says(cast, agent, scripted):
    scripted.paraphrase(TABS, "Please use tabs to indent")
    scripted.paraphrase(GO, TESTS)
    scripted.contradict(GO, "Write services in C", sure=True)
    paraphrase = cast.agent.add("Please use tabs to indent")
    agent.follow(FILE)
    rival = cast.agent.add("Write services in C")
    run_jobs()
    assert set(ids()) == {TABS, GO, TESTS, "Write services in C"}
    assert cast.agent.note(paraphrase)["superseded_by"] == ids()[TABS]
    assert cast.agent.note(rival)["links"][0]["relation"] == "possibly_contradicts"


LINES = st.sampled_from([f"- {TABS}", f"- {GO}", f"- {GO} 1.24", f"- {TESTS}", "## A", "## B"])
VERSIONS = st.dictionaries(
    st.sampled_from(["AGENTS.md", "api/AGENTS.md"]),
    st.lists(LINES | st.just("- " + "Say it again and again. " * 45), max_size=6).map("\n".join),
)


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(VERSIONS, min_size=1, max_size=3))
def test_after_any_history_memory_is_what_a_first_follow_would_give(cast, agent, versions):
    def said(project):
        notes = (
            Note.objects.live().filter(scope__project__slug=project).order_by("file", "position")
        )
        return list(notes.values_list("file", "section", "text", "paths", "joint"))

    for files in versions:
        assert agent.follow(files, project="api")["refused"] == []
    Note.objects.filter(scope__project__slug="web").delete()
    agent.follow(versions[-1], project="web")
    assert said("api") == said("web")
    assert agent.follow(versions[-1], project="api", check=True)["changes"] == []
