import os
import shutil

import pytest

from memoryportal.client.project.names import RUNS, STATE, WORKLOG


@pytest.fixture
def closed(desk):
    desk.write({"code": "1"})
    desk.close("code")
    return desk


def faults(desk, **options):
    said = desk.project("scan", status=1, **options)
    return [line.partition("): ")[2] for line in said.splitlines() if line.startswith("PROBLEM")]


def every_byte(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_unfinished_code_and_commits_of_project_memory_alone_are_no_fault(closed):
    closed.write({WORKLOG: "More", f"{RUNS}/a.md": "Report"})
    closed.commit()
    closed.write({"code": "2", "docs/other.md": "1"})
    assert "Nothing found" in closed.project("scan")


def test_line_endings_that_git_converts_are_no_fault(closed):
    closed.git("config", "core.autocrlf", "true")
    shutil.rmtree(closed.repository / "docs")
    closed.git("checkout", "docs")
    assert "\r\n" in closed.read(STATE)
    assert "Nothing found" in closed.project("scan")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"echo more >> {STATE}", STATE),
        (f"echo more >> {STATE}; git add {STATE}", STATE),
        (f"rm {WORKLOG}", WORKLOG),
        (f"git rm -q {WORKLOG}", WORKLOG),
        (f"mkdir {RUNS}; echo new > {RUNS}/ş.md", f"{RUNS}/ş.md"),
    ],
)
def test_uncommitted_project_memory_is_found(closed, command, name):
    closed.run("sh", "-c", command)
    assert faults(closed) == [f"Uncommitted project memory: {name}."]


def test_a_repository_without_commits_has_only_uncommitted_memory(desk):
    desk.project("init")
    assert faults(desk, cwd=desk.home) == [f"Uncommitted project memory: {STATE}, {WORKLOG}."]


def test_the_state_file_is_outdated_from_a_later_commit_until_the_next_close(closed):
    closed.write({"code": "2"})
    closed.commit()
    assert faults(closed) == [f"Outdated state file: 1 commit changed the project after {STATE}."]
    closed.close()
    assert "Nothing found" in closed.project("scan")


def test_leftover_worktrees_are_found_and_a_locked_one_is_meant_to_stay(closed):
    ahead, gone, idle, kept = (closed.folder / name for name in ("ahead", "gone", "idle", "kept"))
    for folder in (ahead, gone, idle, kept):
        closed.git("worktree", "add", "-q", str(folder))
    closed.close(cwd=ahead)
    shutil.rmtree(gone)
    closed.git("worktree", "lock", str(kept))
    (kept / STATE).write_text("Changed")
    assert faults(closed) == [
        f"Leftover worktree: {ahead} (1 commit not merged).",
        f"Leftover worktree: {gone} (its folder is gone).",
        f"Leftover worktree: {idle} (no commit of its own).",
        f"Uncommitted project memory in worktree {kept}: {STATE}.",
    ]


def test_a_missing_or_damaged_repository_does_not_hide_the_others(closed):
    gone, damaged = closed.new_repository("a-gone"), closed.new_repository("a-damaged")
    for root in (gone, damaged):
        closed.project("init", cwd=root)
    shutil.rmtree(gone)
    (damaged / ".git/index").write_text("damaged")
    said = closed.project("scan", cwd=closed.home, status=1)
    assert f"({gone}): The repository is missing" in said
    assert f"({damaged}): It cannot be read" in said
    assert f"({closed.repository}): Nothing found" in said


def test_scan_changes_no_byte_and_starts_no_program_of_the_repository(closed):
    closed.write({".gitattributes": "* filter=own diff=own", "code": "2"})
    closed.commit()
    closed.git("worktree", "add", "-q", "../feature")
    ran = closed.folder / "ran"
    closed.hook_script("post-index-change", f"touch '{ran}'; cat")
    program = f"'{closed.repository}/.git/hooks/post-index-change' </dev/null"
    for key in ("core.fsmonitor", "core.pager", "filter.own.clean", "diff.own.textconv"):
        closed.git("config", key, program)
    # A new time on the same content is what makes Git run filters and rewrite the index.
    os.utime(closed.repository / STATE, (1, 1))
    before = every_byte(closed.folder)
    assert len(faults(closed)) == 2
    assert every_byte(closed.folder) == before
    closed.git("status")
    assert ran.exists()


def test_a_partial_clone_fetches_nothing(closed):
    closed.git("config", "uploadpack.allowFilter", "true")
    clone, source = closed.folder / "clone", closed.repository.as_uri()
    closed.git("clone", "-q", "--no-checkout", "--filter=tree:0", source, str(clone))
    closed.project("init", cwd=clone)
    before = every_byte(closed.folder)
    assert [fault[:17] for fault in faults(closed)] == ["It cannot be read"]
    assert every_byte(closed.folder) == before
