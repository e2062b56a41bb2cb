"""A project is closed on two branches, which are then merged."""

import io
import re

import pytest

from memoryportal.client.project import merge_driver
from memoryportal.client.project.documents import NEW_STATE, NEW_WORKLOG, Document
from memoryportal.client.project.names import ATTRIBUTES, RUNS, STATE, WORKLOG


def without_project_memory(desk):
    desk.commit()


def closed_without_attributes(desk):
    state = NEW_STATE.replace("as_of:", "as_of: 2026-01-01T10:00:00Z")
    desk.write({STATE: f"{state}\n## Last close\n\n- Old\n", WORKLOG: f"{NEW_WORKLOG}- Old\n"})
    desk.commit()


def only_initialised(desk):
    desk.project("init")
    desk.commit()


def closed(desk):
    desk.close()


def close_on_two_branches(desk, theirs=(), ours=()):
    desk.git("switch", "-q", "-c", "ours")
    desk.git("branch", "theirs")
    for branch, options in (("theirs", theirs), ("ours", ours)):
        desk.git("switch", "-q", branch)
        desk.write({branch: "code"})
        desk.close("-m", f"Work of {branch}", "--agent", branch, *options, branch)


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize(
    "start", [without_project_memory, closed_without_attributes, only_initialised, closed]
)
def test_both_closes_are_kept_in_a_project_that_was(start, command, desk):
    start(desk)
    close_on_two_branches(desk, theirs=["--next", "Ship"], ours=["--blocker", "Review"])
    desk.git(command, "theirs")
    assert sorted(re.findall(r"Work of (\w+)", desk.read(WORKLOG))) == ["ours", "theirs"]
    state = Document(desk.repository, STATE)
    assert (state.items("Next"), state.items("Blockers")) == (["Ship"], ["Review"])
    [last] = state.items("Last close")
    assert f"Work of {state.field('branch')}" in last and state.text.count("as_of:") == 1
    assert "Nothing found" in desk.project("scan")


@pytest.mark.parametrize(("year", "later"), [("2001", "theirs"), ("2999", "ours")])
def test_the_later_close_is_the_last(desk, year, later):
    desk.close()
    close_on_two_branches(desk)
    desk.write({STATE: re.sub(r"as_of: \d+", f"as_of: {year}", desk.read(STATE))})
    desk.git("commit", "-qa", "--amend", "--no-edit")
    desk.git("merge", "theirs")
    state = Document(desk.repository, STATE)
    assert state.field("branch") == state.field("implementation_agent") == later
    assert "Nothing found" in desk.project("scan")


def test_only_a_section_that_both_rewrote_is_left_to_a_person(desk):
    desk.close()
    close_on_two_branches(desk, theirs=["--next", "Ship"], ours=["--next", "Wait"])
    assert desk.run("git", "merge", "theirs").returncode == 1
    assert desk.git("diff", "--name-only", "--diff-filter=U").split() == [STATE]
    conflicts = re.findall("<<<<<<<.*?>>>>>>>", desk.read(STATE), re.S)
    assert conflicts == ["<<<<<<< ours\n- Wait\n=======\n- Ship\n>>>>>>>"]


def test_init_prepares_a_new_clone_for_merging(desk):
    desk.close()
    close_on_two_branches(desk)
    desk.git("clone", "-q", ".", clone := desk.folder / "clone")
    desk.project("init", cwd=clone)
    desk.git("merge", "origin/theirs", cwd=clone)


def test_once_the_client_is_gone_the_state_file_merges_as_any_other(desk, monkeypatch):
    monkeypatch.setattr(merge_driver.sys, "executable", str(desk.folder / "gone"))
    desk.close()
    close_on_two_branches(desk)
    assert desk.run("git", "merge", "theirs").returncode == 1
    assert {"branch: ours", "branch: theirs"} <= set(desk.read(STATE).splitlines())


def test_reports_of_one_name_do_not_collide(desk, monkeypatch):
    desk.close()
    desk.git("branch", "other")
    for branch in ("other", "-"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(branch.encode())))
        desk.close("--report", "-")
        desk.git("switch", "-q", branch)
    desk.git("merge", "other")
    assert len(list((desk.repository / RUNS).iterdir())) == 2


def test_a_projects_own_attributes_stay_and_uncommitted_ones_are_not_committed(desk):
    desk.write({".gitattributes": "WORKLOG.md merge=own\n", ATTRIBUTES: "*.png binary"})
    desk.close()
    assert desk.read(ATTRIBUTES) == f"*.png binary\n/CURRENT_STATE.md merge={merge_driver.DRIVER}\n"
    assert desk.git("ls-files").split() == [STATE, WORKLOG]


def test_a_project_that_ignores_the_attributes_file_still_closes(desk):
    desk.write({".gitignore": ".gitattributes"})
    desk.close()
    assert desk.git("ls-files").split() == [STATE, WORKLOG]
