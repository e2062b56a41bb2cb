"""What editors, Git and sync tools leave in a vault or in files to import."""

import pytest

from memoryportal.imports.items import Item, Skipped
from memoryportal.imports.readers import read

MARKED = "<<<<<<< HEAD\nDeploy on Tuesdays\n=======\nDeploy on Fridays\n>>>>>>> theirs"
UNTIDY = {
    "two blocks": "---\ntags: a\n---\n---\nkind: rule\nscope: workspace\n---\nUse pnpm\n",
    "a comment": "Use pnpm %% ask Kim %%\n",
    "a long comment": "%% ask Kim\n\n- and Lee %%\nUse pnpm\n",
    "a lone tag": "Use pnpm\n</CodeGroup>\n",
    "a component": "<Note>Use pnpm</Note>\n",
}


@pytest.mark.parametrize("name", UNTIDY)
def test_markup_ends_up_in_no_note(cast, vault, note, name):
    assert [item.text for item in read({"AGENTS.md": UNTIDY[name]})] == ["Use pnpm"]
    vault.write("notes/pnpm.md", UNTIDY[name])
    assert vault.sync() == 0
    assert cast.admin.agent.texts() == ["Use pnpm", "Deploy on Mondays"]
    kept = "".join(path.read_text() for path in vault.root.glob("set-aside/*.txt"))
    assert ("Kim" in kept) == ("Kim" in UNTIDY[name])


@pytest.mark.parametrize(
    "text", ["Write `%% and %%` or `</Tag>`", "It is 100%% or 50%% done", "Try:\n```\n%% a %%\n```"]
)
def test_what_only_looks_like_markup_stays(text):
    [item] = read({"AGENTS.md": text})
    assert isinstance(item, Item) and item.text.count("%%") == 2


def test_conflict_markers_become_no_note(cast, vault, note, capsys):
    [skipped] = read({"AGENTS.md": f"- Tabs\n\n{MARKED}\n"})
    assert isinstance(skipped, Skipped) and skipped.line == 3 and "markers" in skipped.reason
    vault.edit(note, "Deploy on Mondays", MARKED)
    assert vault.sync() == 1 and "conflict markers" in capsys.readouterr().out
    assert cast.agent.texts() == ["Deploy on Mondays"]


@pytest.mark.parametrize(
    "suffix",
    [" (Kim's conflicted copy 2026-01-31)", ".sync-conflict-20260131-1200-AB", "-PC7", " 2"],
)
def test_a_conflicted_copy_is_reported_and_changes_nothing(cast, vault, note, capsys, suffix):
    path = vault.path_of(note)
    vault.write(f"notes/{path.stem}{suffix}.md", path.read_text().replace("Mondays", "Fridays"))
    assert vault.sync() == 1 and "conflicted copy" in capsys.readouterr().out
    assert cast.agent.texts(status="all") == ["Deploy on Mondays"]


def test_a_new_note_in_the_root_is_taken_in_and_other_files_there_are_not(cast, vault):
    vault.write("Earlier.md", "Was here before the first sync")
    vault.sync()
    for name, text in (("Untitled", "Use pnpm"), ("README", "Ours"), ("Essay", "word " * 200)):
        vault.write(f"{name}.md", text)
    assert vault.sync() == 0
    assert (cast.admin.agent.texts(), vault.names()) == (["Use pnpm"], ["Untitled"])


def test_obsidians_workspace_state_is_not_committed(vault, note):
    vault.write(".obsidian/workspace.json", "{}")
    vault.write(".obsidian/app.json", "{}")
    vault.git("add", "-A")
    assert vault.git("ls-files", ".obsidian").split() == [".obsidian/app.json"]


def test_a_file_that_is_refused_at_its_last_step_changes_nothing(cast, vault):
    mine = cast.admin.agent.add("Deploy on Mondays", scope="personal")
    vault.sync(personal=True)
    vault.edit(mine, "Mondays", "Tuesdays")
    vault.edit(mine, "scope: personal", "scope: workspace")
    cast.pin("Fills the ceiling")
    cast.configure(max_notes=2)
    before = cast.admin.agent.note(mine)
    assert vault.sync(as_person=True) == 1
    assert cast.admin.agent.note(mine) == before


def test_a_refused_file_opens_no_project(cast, vault, note):
    exported = vault.path_of(note).read_text().replace(f"id: {note}\n", "id: 999\n")
    moved = exported.replace("scope: workspace", "scope: project\nproject: novel")
    vault.write("notes/long.md", moved.replace("Mondays", "x " * 300).replace("team-", "other-"))
    assert vault.sync(as_person=True) == 1
    assert [project["slug"] for project in cast.agent.results("projects")] == ["api", "web"]
