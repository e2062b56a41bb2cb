import io
import re

import pytest
import yaml

from memoryportal.client.errors import Problem
from memoryportal.client.project.names import RUNS, STATE, WORKLOG
from tests.client.laptop import snapshot


def front_matter(text):
    return yaml.safe_load(text.split("---")[1])


def everything(desk):
    files = {name: entry for name, entry in snapshot(desk.repository).items() if entry[1]}
    return files, desk.git("status", "--porcelain=v2", "--branch", "-uall")


def refused(desk, *arguments):
    before = everything(desk)
    with pytest.raises(Problem) as problem:
        desk.close(*arguments)
    assert everything(desk) == before
    return str(problem.value)


@pytest.fixture
def busy(desk):
    """Somebody else's work in every state that Git knows."""
    names = ("job", "old", "staged", "unstaged", "partly", "removed", "missing")
    desk.write(dict.fromkeys(names, "1\n"))
    desk.commit()
    desk.write(dict.fromkeys(("staged", "partly", "added"), "2\n"))
    desk.git("add", "staged", "partly", "added")
    desk.git("rm", "-q", "removed")
    (desk.repository / "missing").unlink()
    desk.write(dict.fromkeys(("unstaged", "partly", "untracked", "intended"), "3\n"))
    desk.git("add", "-N", "intended")
    return desk


def test_init_creates_both_files_and_keeps_them_the_second_time(desk):
    desk.project("init", "--project", "shop")
    assert front_matter(desk.read(STATE))["project_id"] == "shop"
    headings = re.findall("^## (.*)", desk.read(STATE), re.M)
    assert headings == ["Milestones", "Open gates", "Blockers", "Next"]
    desk.write({STATE: "Mine", WORKLOG: "Mine too"})
    desk.project("init")
    assert (desk.read(STATE), desk.read(WORKLOG)) == ("Mine", "Mine too")


def test_outside_a_repository_nothing_is_written(desk):
    (folder := desk.folder / "plain").mkdir()
    with pytest.raises(Problem, match="no Git repository"):
        desk.project("init", cwd=folder)
    assert not list(folder.iterdir())


def test_only_the_named_files_are_committed_and_other_work_stays_as_it_was(busy):
    def others():
        return busy.git("status", "--porcelain=v2"), busy.git("diff"), busy.git("diff", "--cached")

    before = others()
    busy.write({"job": "2\n", "src/new.py": "new\n"})
    (busy.repository / "old").unlink()
    said = busy.close("job", "old", "--kind", "decision", "src")
    assert busy.committed() == {"job", "old", "src/new.py"}
    assert others() == before
    assert "Left uncommitted: added, intended, missing, partly, removed and 3 more." in said


def test_named_files_are_committed_whole_however_they_were_staged(busy):
    names = {"staged", "partly", "added", "removed", "missing", "intended"}
    assert "partly was partly staged" in busy.close(*names, "job")
    assert busy.committed() == names
    assert busy.git("show", "HEAD:partly") == "3\n"
    assert busy.git("status", "--porcelain") == " M unstaged\n?? untracked\n"


def test_odd_names_mean_themselves(desk):
    names = {"*.py", "[ab].txt", "-m", ":!x", "two words", "line\nbreak", 'ş"ğ🙂', "back\\slash"}
    desk.write(dict.fromkeys({*names, "a.py", "a.txt"}, "text"))
    (desk.repository / "link").symlink_to(desk.home)
    desk.close("--", *names, "link")
    assert desk.committed() == {*names, "link"}


def test_the_first_commit_of_a_repository_leaves_staged_work_staged(desk):
    desk.write({"job": "1", "other": "1"})
    desk.git("add", "other")
    desk.close("job")
    assert desk.committed() == {"job"}
    assert desk.git("status", "--porcelain") == "A  other\n"


def test_in_a_worktrees_subfolder_names_are_relative_and_the_parent_is_untouched(busy):
    busy.git("worktree", "add", "-q", "../feature")
    before, folder = everything(busy), busy.folder / "feature/src"
    folder.mkdir()
    for path in (folder / "a", folder.parent / "a", folder.parent / "job"):
        path.write_text("new")
    busy.close("a", "../job", cwd=folder)
    assert busy.committed(cwd=folder) == {"src/a", "job"}
    fields = front_matter((folder.parent / STATE).read_text())
    assert (fields["project_id"], fields["branch"]) == ("api", "feature")
    assert everything(busy) == before


def test_a_failing_hook_undoes_the_close_and_a_second_try_logs_one_line(busy):
    busy.close()
    busy.write({"new.py": "1", "job": "2", "../report.md": "Done."})
    # Also shows that the hook's own patterns still work.
    busy.hook_script("pre-commit", "git diff --cached --name-only -- '*.py'; exit 1")
    assert refused(busy, "new.py", "job", "--report", "../report.md").endswith("new.py")
    busy.hook_script("pre-commit", "exit 0")
    busy.close("new.py", "job")
    assert busy.read(WORKLOG).count("Add the parser") == 2


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_nothing_is_closed_in_the_middle_of_a(operation, desk):
    desk.commit()
    desk.git("branch", "other")
    for text, branch in (("ours", "other"), ("theirs", "-")):
        desk.write({"job": text})
        desk.commit()
        desk.git("checkout", "-q", branch)
    assert desk.run("git", operation, "other").returncode == 1
    assert f"A {operation} is in progress" in refused(desk, "job")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["typo"], "typo does not exist"),
        ([".env"], ".env is ignored"),
        (["../elsewhere"], "outside the repository"),
        ([""], "empty"),
        (["untracked-now"], "staged for removal"),
        (["swapped/inner"], "between file and folder"),
        (["nested"], "a repository of its own"),
        (["-m", "x" * 301], "301 characters"),
        (["-m", " "], "0 characters"),
        (["--next", "\x1b[2J"], "control character"),
    ],
)
def test_a_bad_argument_changes_nothing(desk, arguments, cause):
    desk.write({".gitignore": ".env", ".env": "1", "untracked-now": "1", "swapped": "1"})
    desk.commit()
    (desk.repository / "swapped").unlink()
    desk.git("rm", "-q", "--cached", "untracked-now")
    desk.new_repository("api/nested")
    desk.write({"job": "1", "swapped/inner": "1"})
    assert cause in refused(desk, "job", *arguments)


def test_project_memory_that_cannot_be_used_is_named(desk):
    desk.write({".gitignore": "docs/"})
    assert f"{STATE} is ignored" in refused(desk)
    desk.write({".gitignore": "", STATE: "Durum: açık".encode("utf-16")})
    assert f"{STATE} is not UTF-8" in refused(desk)
    (desk.repository / STATE).unlink()
    (desk.repository / STATE).symlink_to(desk.home / ".gitconfig")
    assert f"{STATE} is a link" in refused(desk)


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_state_file_keeps_what_the_close_is_not_about(desk, mark, newline):
    kept = "# State\n\n## Notes\n\n```\n## Next\n```\n\n"
    state = f"---\nowner: me\nbranch:\n  - old\n---\n{kept}## next\nOld\n### Sub\n## Blockers\nOld"
    desk.write({STATE: mark + state.replace("\n", newline), WORKLOG: "a\r\nb\nc"})
    desk.git("checkout", "-q", "-b", "1.10")
    desk.close("--next", "Ship\nit", "--next", "Rest", "--blocker", "", "--open", "Which: A?")
    text = desk.read(STATE)
    assert text.startswith(f"{mark}---") and text.count("\n") == text.count(newline)
    assert front_matter(text).items() >= {"owner": "me", "branch": "1.10"}.items()
    line = desk.read(WORKLOG).splitlines()[-1]
    assert text.replace(newline, "\n").split("---\n")[2] == (
        f"{kept}## Next\n\n- Ship it\n- Rest\n\n## Blockers\n\n"
        f"## Open gates\n\n- Which: A?\n\n## Last close\n\n{line}\n"
    )
    assert re.fullmatch(r"- \d{4}-\d\d-\d\d · milestone · Add the parser · refs: 1.10", line)
    assert desk.read(WORKLOG) == f"a\r\nb\nc\r\n{line}\r\n"


def test_each_run_done_alone_gets_a_report_of_its_own(desk, monkeypatch):
    commits = []
    for text in ("First", "Second"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        desk.close("--report", "-", "--status", "FAIL", "--agent", "codex")
        commits.append(desk.git("rev-parse", "HEAD").strip())
    [name] = desk.committed()
    assert re.fullmatch(rf"{RUNS}/[\d-]{{10}}_add-the-parser-2\.md", name)
    expected = {"type": "run-report", "status": "FAIL", "runtime": "codex", "base_sha": commits[0]}
    assert front_matter(desk.read(name)).items() >= expected.items()
    assert desk.read(name).endswith("---\nSecond\n")
    assert name in desk.read(WORKLOG).splitlines()[-1]
