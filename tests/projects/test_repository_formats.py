"""Git has two kinds of object id and two ways to store refs. Close and scan work in each."""

import shutil

import pytest

from memoryportal.client.errors import Problem
from memoryportal.client.project.names import STATE
from tests.projects.formats import FORMATS, initialise


@pytest.fixture(params=FORMATS)
def desk(desk, request):
    shutil.rmtree(desk.repository)
    initialise(desk.repository, request.param)
    return desk


def test_scan_tells_a_closed_project_from_a_changed_one(desk):
    desk.close()
    assert "Nothing found" in desk.project("scan")
    desk.write({STATE: "Changed"})
    assert f"Uncommitted project memory: {STATE}." in desk.project("scan", status=1)


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick", "revert"])
def test_nothing_is_closed_in_the_middle_of_a(operation, desk):
    desk.commit()
    desk.git("branch", "other")
    for text, branch in (("ours", "other"), ("theirs", "-")):
        desk.write({"job": text})
        desk.commit()
        desk.git("switch", "-q", branch)
    assert desk.run("git", operation, "other").returncode == 1
    with pytest.raises(Problem, match=f"A {operation} is in progress"):
        desk.close()
