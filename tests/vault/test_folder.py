"""The vault shares its folder, its repository and its files with people and their tools."""

import json
import shutil

import pytest

from memoryportal.client import transport
from memoryportal.client.errors import Problem
from memoryportal.client.vault.state import State
from memoryportal.formats import vault_layout
from notes.models import Note
from tests.client.laptop import snapshot
from tests.vault.desk import Desk, InProcess


def test_files_that_are_not_ours_are_never_touched(cast, vault):
    cast.agent.add("A note", kind="fact")
    theirs = [
        "README.md",
        "AGENTS.md",
        "INDEX.md",
        "notes/diary.md",
        "notes/deep/x.md",
        "core/x.md",
    ]
    for path in theirs:
        vault.write(path, f"Mine: {path}")
    vault.git("init", "-q")
    vault.git("add", "README.md")
    vault.write("README.md", "Mine: README.md\nAnd more")
    before = snapshot(vault.root)
    vault.sync()
    cast.agent.add("Another", kind="fact")
    vault.sync()
    assert before.items() <= snapshot(vault.root).items()
    assert "AM README.md" in vault.uncommitted
    assert "Mine" not in vault.history and "diary" not in vault.history
    assert sorted(cast.agent.texts()) == ["A note", "Another"]


def test_inside_another_repository_nothing_is_written_outside(cast, own_home, tmp_path):
    outer = Desk(tmp_path.resolve() / "outer", cast.admin)
    outer.write("staged.txt", "Work")
    outer.git("init", "-q")
    outer.git("add", ".")
    before = snapshot(outer.root / ".git")
    inner = Desk(outer.root / "memory", cast.admin)
    inner.sync()
    assert snapshot(outer.root / ".git") == before
    assert inner.git("log", "--format=%an").split() == ["memoryctl"]


def test_no_symbolic_link_is_followed(cast, vault, note, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "private.md").write_text("Private words")
    before = snapshot(outside)
    (path := vault.path_of(note)).unlink()
    for link in (path, vault.root / "notes/link.md"):
        link.symlink_to(outside / "private.md")
    for folder in ("core", ".agents"):
        shutil.rmtree(vault.root / folder)
        (vault.root / folder).symlink_to(outside)
    cast.agent.patch(f"notes/{note}", text="Changed")
    cast.pin("For a new core file", project="api")
    assert vault.sync() > 0
    shutil.rmtree(vault.root / "notes")
    (vault.root / "notes").symlink_to(outside)
    with pytest.raises(Problem, match="symbolic link"):
        vault.sync()
    assert snapshot(outside) == before
    assert sorted(cast.agent.texts()) == ["Changed", "For a new core file"]


@pytest.mark.parametrize("path", ["../x.md", "notes/../../x.md", ".git/config", "core/..\\x.md"])
def test_a_path_from_the_portal_cannot_leave_the_layout(cast, vault, path):
    class Faulty(InProcess):
        def request(self, method, route, *arguments, **options):
            if not route.endswith("files"):
                return super().request(method, route, *arguments, **options)
            file = {"path": path, "content": "Stray", "note": None}
            answer = {"revision": "", "write": [file], "remove": []}
            return transport.Response(200, {}, json.dumps(answer).encode())

    with pytest.raises(Problem, match="not the vault's"):
        vault.sync(portal=Faulty(cast.agent))
    assert "Stray" not in str(snapshot(vault.root.parent))


def test_a_copy_without_its_history_keeps_edits_and_trusts_no_stray_path(cast, vault, note):
    shutil.rmtree(vault.root / ".git")
    vault.write("README.md", "Mine")
    row = json.dumps({"path": "README.md", "hash": vault_layout.blob_id("Mine")})
    vault.write(vault_layout.MANIFEST, vault.read(vault_layout.MANIFEST) + row)
    vault.edit(note, "Mondays", "Fridays")
    vault.sync()
    assert sorted(cast.agent.texts()) == ["Deploy on Fridays", "Deploy on Mondays"]
    assert vault.uncommitted == ["?? README.md"]


def test_obsidians_rewriting_is_no_edit_and_its_properties_last(cast, vault):
    pin = cast.pin("Use tabs", kind="rule", rationale="As agreed: always")
    vault.sync()
    vault.edit(pin, '"As agreed: always"', "'As agreed: always'\nrelated:\ntags:\n  - style")
    assert vault.sync() == 0
    assert (cast.agent.events(pin), cast.agent.results("conflicts")) == (["created"], [])
    cast.admin.by_hand.patch(f"notes/{pin}", text="Use tabs everywhere")
    vault.sync()
    assert vault.path_of(pin).read_text().endswith("tags:\n  - style\n---\nUse tabs everywhere\n")


def test_line_ends_and_encodings_are_no_edit(cast, vault, note):
    head = vault.head
    for path in vault.root.rglob("*.md"):
        encoding = "utf-16" if path.name == "INDEX.md" else "utf-8-sig"
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert (vault.sync(), vault.head) == (0, head)


def test_names_differ_in_more_than_case(cast, vault, note):
    vault.add("Tea", "Green")
    vault.add("tea", "Black")
    vault.add(vault.path_of(note).stem.upper(), "Shouted")
    if len(vault.names()) < 4:
        pytest.skip("This file system ignores case.")
    assert vault.sync() == 2
    assert sorted(cast.agent.texts()) == ["Deploy on Mondays", "Green"]


def test_words_in_a_generated_file_are_set_aside_and_an_adapted_guide_stays(cast, vault, note):
    core = vault.read("core/MEMORY.md")
    vault.write("core/MEMORY.md", f"{core}- By hand\n")
    vault.write("AGENTS.md", "Our own way")
    vault.sync()
    [copy] = vault.root.glob("set-aside/*.txt")
    assert "By hand" in copy.read_text() and vault.read("core/MEMORY.md") == core
    assert (vault.read("AGENTS.md"), vault.uncommitted) == ("Our own way", [" M AGENTS.md"])


def test_it_waits_for_another_sync_and_for_an_unfinished_revert(cast, vault, note):
    with State(vault.root / ".git").locked(), pytest.raises(Problem, match="Another sync"):
        vault.sync()
    cast.agent.add("Second", kind="fact")
    vault.sync()
    vault.git("revert", "--no-commit", "HEAD")
    with pytest.raises(Problem, match="Finish it first"):
        vault.sync()
    assert Note.objects.active().count() == 2
