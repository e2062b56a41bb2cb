"""Git has two kinds of object id and two ways to store refs. The vault works in each."""

import pytest

from memoryportal.client.errors import Problem
from memoryportal.client.vault.manifest import Manifest
from memoryportal.formats import vault_layout
from tests.projects.formats import FORMATS, initialise
from tests.vault.desk import InProcess


@pytest.fixture(params=FORMATS)
def vault(vault, request):
    initialise(vault.root, request.param)
    return vault


def test_edits_additions_and_deletions_are_synced_and_committed(cast, vault, note):
    deleted = cast.agent.add("Deleted", kind="fact")
    vault.sync()
    vault.edit(note, "Mondays", "Fridays")
    vault.path_of(deleted).unlink()
    vault.add("new", "New")
    assert (vault.sync(), vault.uncommitted) == (0, [])
    assert sorted(cast.agent.texts()) == ["Deploy on Fridays", "New"]
    assert cast.agent.note(note)["text"] == "Deploy on Fridays"


def test_a_sync_that_changes_nothing_commits_nothing(vault, note):
    head = vault.clone().head
    (vault.root / ".git/memoryportal/last.json").unlink()
    assert (vault.sync(), vault.head) == (0, head)


def test_the_manifest_holds_the_hashes_that_the_portal_computes(vault, note):
    entries = Manifest.load(vault.read(vault_layout.MANIFEST)).entries
    assert entries[vault_layout.INDEX].hash == vault_layout.blob_id(vault.read(vault_layout.INDEX))


def test_a_revert_undoes_the_edit(cast, vault, note):
    vault.edit(note, "Mondays", "Fridays")
    vault.sync()
    vault.revert()
    vault.sync()
    assert cast.agent.texts() == ["Deploy on Mondays"]


def test_an_unfinished_revert_stops_the_sync(cast, vault, note):
    cast.agent.add("Second", kind="fact")
    vault.sync()
    vault.git("revert", "--no-commit", "HEAD")
    with pytest.raises(Problem, match="A revert is under way"):
        vault.sync()
    assert len(cast.agent.texts()) == 2


def test_a_detached_head_stops_the_sync(vault, note):
    vault.git("switch", "-q", "--detach")
    with pytest.raises(Problem, match="on no branch"):
        vault.sync()


def test_committed_words_in_a_generated_file_are_not_set_aside(vault, note):
    vault.write(vault_layout.INDEX, "By hand\n")
    vault.git("commit", "-qam", "By hand")
    vault.sync()
    assert not (vault.root / vault_layout.SET_ASIDE).exists()


def test_a_refused_file_that_was_committed_is_still_an_edit_once_mended(cast, vault, note):
    vault.edit(note, "Mondays", "x" * 600)
    vault.git("commit", "-qam", "Too long")
    cast.agent.add("Second", kind="fact")
    assert vault.sync() == 1
    vault.edit(note, "x" * 600, "Fridays")
    vault.sync()
    assert sorted(cast.agent.texts()) == ["Deploy on Fridays", "Second"]


def test_a_file_edited_again_during_its_sync_is_still_one_note(cast, vault, note):
    class Slow(InProcess):
        def request(self, method, path, *arguments, **options):
            if path.endswith("files"):
                vault.add("new", "Second wording")
            return super().request(method, path, *arguments, **options)

    vault.add("new", "First wording")
    vault.sync(portal=Slow(cast.agent))
    vault.sync()
    assert sorted(cast.agent.texts()) == ["Deploy on Mondays", "Second wording"]
