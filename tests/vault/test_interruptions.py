import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from itertools import count

import pytest
from django.db import transaction

from memoryportal.vault import note_file
from tests.vault.desk import Desk, InProcess

pytestmark = pytest.mark.sweep


class Killed(BaseException):
    pass


@contextmanager
def killed_after(steps, person):
    """Gives a portal. A step is an answer from it, a file put in place, or a write by Git."""
    taken = count(1)

    def counted(function, is_step=lambda *arguments: True):
        def step(*arguments, **options):
            result = function(*arguments, **options)
            if is_step(*arguments) and next(taken) == steps:
                raise Killed
            return result

        return step

    portal = InProcess(person.agent)
    portal.request = counted(portal.request, lambda method, *rest: method == "POST")
    writes = {"fast-import", "update-index"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", counted(os.replace))
        patch.setattr(subprocess, "run", counted(subprocess.run, writes.intersection))
        yield portal


def test_a_sync_killed_after_any_step_is_finished_by_the_next(cast, vault, note):
    deleted, pin = cast.agent.add("Deleted", kind="fact"), cast.pin("Use tabs", kind="rule")
    vault.sync()
    vault.edit(note, "Mondays", "Fridays")
    vault.edit(pin, "tabs", "spaces")
    vault.path_of(deleted).unlink()
    vault.add("new", "New", 'scope: workspace\nkind: fact\nrelated: "[[new-too]]"')
    vault.add("new-too", "New too")
    expected = ["Deleted", "Deploy on Fridays", "New", "New too", "Use spaces", "Use tabs"]

    for steps in count(1):
        copy = Desk(shutil.copytree(vault.root, vault.root.with_name(str(steps))), cast.admin)
        finished = False
        with transaction.atomic():
            with suppress(Killed), killed_after(steps, cast.admin) as portal:
                finished = copy.sync(portal=portal) == 0
            assert copy.sync() == 0
            assert sorted(cast.agent.texts(status="all")) == expected, steps
            assert len(cast.agent.results("conflicts")) == 1
            assert note_file.parse(copy.read("notes/new.md")).related == ("new-too",)
            assert (len(copy.names()), len(copy.names("archive")), copy.uncommitted) == (5, 1, [])
            transaction.set_rollback(True)
        if finished:
            break
    assert steps > 12


@pytest.mark.parametrize("steps", [2, 4], ids=["answer lost", "journal written"])
def test_a_file_reworded_before_the_retry_is_still_one_note(cast, vault, note, steps):
    vault.add("new", "First wording")
    with pytest.raises(Killed), killed_after(steps, cast.admin) as portal:
        vault.sync(portal=portal)
    assert "First wording" in cast.agent.texts()
    vault.add("new", "Second wording")
    vault.sync()
    assert sorted(cast.agent.texts(status="all")) == ["Deploy on Mondays", "Second wording"]
    assert vault.uncommitted == []


def test_an_edit_made_during_a_sync_is_taken_by_the_next(cast, vault, note):
    class Slow(InProcess):
        def request(self, method, path, *arguments, **options):
            if path.endswith("files"):
                vault.edit(note, "Mondays", "Fridays")
            return super().request(method, path, *arguments, **options)

    cast.agent.patch(f"notes/{note}", topic="People")
    vault.sync(portal=Slow(cast.agent))
    assert "Fridays" not in vault.history
    vault.sync()
    edited = cast.agent.note(note)
    assert (edited["text"], edited["topic"]) == ("Deploy on Fridays", "People")
