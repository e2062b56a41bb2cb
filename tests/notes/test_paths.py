import subprocess

import pytest

from memoryportal.client.recall import globs
from notes.paths import can_meet
from tests.support.cast import refusal, run_jobs

GLOBS = [
    *("*.py", "/*.py", "src", "src/", "/src", "src/**", "src/*", "src/**/*.py", "**/b", "b/"),
    *("src/**/b/*.ts", "*.test.*", "a?.py", "[a-b].py", "[!a].py", "[^a].py", r"\[id\]/*", "**"),
    *("s*c/b", "src/b/", "*/b", "a*a*a*b", "ş*.md", "with space/*"),
]
FILES = [
    *("a.py", "b.py", "ab.py", "src/a.py", "src/b/c.ts", "src/x/b/c.test.ts", "lib/src/a.go"),
    *("lib/b", "[id]/page.tsx", "aaab", "docs/şema.md", "with space/a", "A.PY"),
]


@pytest.mark.parametrize("glob", GLOBS)
def test_a_glob_matches_what_it_does_in_git(tmp_path, glob):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".gitignore").write_text(f"{glob}\n", encoding="utf-8")
    check = ["git", "-c", "core.ignorecase=false", "check-ignore", "-z", "--stdin"]
    done = subprocess.run(check, cwd=tmp_path, input="\0".join(FILES).encode(), capture_output=True)
    matching = [file for file in FILES if globs.match([glob], file)]
    assert matching == done.stdout.decode().split("\0")[:-1] != []
    assert all(globs.needle(glob) in file for file in matching)


def test_a_later_glob_can_exclude_and_a_folder_stands_for_any_file_in_it():
    assert [globs.match(["*.py", "!test_*"], f) for f in ("a.py", "test_a.py")] == [True, False]
    assert [globs.match([g], "web/") for g in ("web/**", "web/", "*.ts")] == [True, True, False]


def test_a_note_with_paths_comes_when_the_run_names_a_matching_file(cast):
    note = cast.agent.submit("Use Vite", paths=["./web/**/*.{ts,tsx}"])["note"]
    assert note["paths"] == ["/web/**/*.ts", "/web/**/*.tsx"]
    run = cast.agent.run(paths=["api/a.ts"])
    assert "Use Vite" not in run["context"] and "`/web/**/*.ts`" in run["context"]
    assert (run["full"], run["omitted"]) == (0, 0)
    for naming in ({"paths": ["./web\\src/a.tsx"]}, {"query": "Why is `web/a.ts:12` slow?"}):
        assert "Use Vite" in cast.agent.context(**naming)
        assert "Use Vite" in cast.agent.post("runs/preview", **naming).json()["context"]


@pytest.mark.parametrize(
    ("glob", "cause"),
    [
        *(
            (glob, "malformed")
            for glob in ("src/[a", "*.{ts", "src\\app", "", "a\nb", "[z-a]", "a\\")
        ),
        *((glob, "out of the repository") for glob in ("../x", "a/../../x", "C:/x", "~/x")),
        ("!a", "only exclude"),
        ("{a,b}" * 50, "at most 100"),
    ],
)
def test_a_bad_glob_is_refused_with_its_cause_and_changes_nothing(cast, glob, cause):
    note_id = cast.agent.add("Use Vite", paths=["web/**"])
    for response in (
        cast.agent.post("notes", text="Other", paths=[glob]),
        cast.agent.patch(f"notes/{note_id}", text="Other", paths=[glob]),
    ):
        assert (
            refusal(response) == (400, "invalid") and cause in response.json()["error"]["message"]
        )
    assert [(n["text"], n["paths"]) for n in cast.agent.results("notes")] == [
        ("Use Vite", ["web/**"])
    ]


@pytest.mark.parametrize("path", ["/etc/hosts", "../other/a.py", "C:\\a.py"])
def test_a_run_cannot_be_about_a_file_outside_the_repository(cast, path):
    assert (
        "out of the repository" in cast.agent.post("runs", paths=[path]).json()["error"]["message"]
    )


def test_a_change_of_paths_is_in_the_history_and_no_agent_narrows_a_pin(cast):
    note_id, pin = cast.agent.add("Use Vite", paths=["web/**"]), cast.pin("Use Go")
    assert cast.agent.patch(f"notes/{note_id}", paths=[]).json()["version"] == 2
    last = cast.agent.results(f"notes/{note_id}/history")[-1]
    assert (last["event"], last["earlier_paths"]) == ("paths_set", ["web/**"])
    for change in ({"paths": ["nowhere"]}, {"expires_at": "2999-01-01"}):
        assert refusal(cast.agent.patch(f"notes/{pin}", topic="Code", **change)) == (403, "pinned")


def test_the_same_words_merge_only_where_no_file_loses_them(cast):
    web = cast.agent.add("Run the tests", paths=["web/**"])
    assert cast.agent.add("Run the tests", paths=["web/**"]) == web
    assert cast.agent.add("Run the tests", paths=["api/**"]) != web
    everywhere = cast.agent.add("Be brief")
    assert cast.agent.add("Be brief", paths=["api/**"]) == everywhere
    cast.admin.by_hand.delete(f"notes/{everywhere}")
    assert cast.agent.submit("Be brief", paths=["api/**"])["outcome"] == "ignored"


def test_a_paraphrase_is_folded_into_the_note_that_reaches_further(cast, scripted):
    scripted.paraphrase("Use tabs", "Tabs, please")
    narrow, wide = cast.agent.add("Use tabs", paths=["*.go"]), cast.agent.add("Tabs, please")
    run_jobs()
    assert cast.agent.note(narrow)["superseded_by"] == wide


def test_notes_whose_paths_cannot_meet_do_not_conflict_until_they_can(cast, scripted):
    scripted.contradict("Use tabs", "Use spaces")
    cast.pin("Use tabs", paths=["api/**"])
    note_id = cast.agent.add("Use spaces", paths=["web/**"])
    run_jobs()
    assert cast.agent.status(note_id) == "active"
    cast.agent.patch(f"notes/{note_id}", paths=["*.py"])
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [("*.py", "src/*.ts", False), ("a/b/**", "a/**", True), ("b", "/a", True), ("/a", "/b", False)],
)
def test_paths_meet_unless_they_plainly_cannot(one, other, meet):
    assert can_meet([one], [other]) == can_meet([other], [one]) == meet


def test_a_shared_note_keeps_its_paths_and_end(cast):
    fields = {"paths": ["web/**"], "expires_at": "2999-01-01T00:00:00Z"}
    note_id = cast.admin.by_hand.add("Use Vite", scope="personal", **fields)
    assert cast.admin.by_hand.post(f"notes/{note_id}/share").json().items() > fields.items()
