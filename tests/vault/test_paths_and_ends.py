from tests.imports.conftest import Importer
from tests.vault.desk import Desk


def test_they_are_seen_and_set_in_a_notes_file(cast, vault):
    note_id = cast.agent.add("Use Vite", paths=["*.ts"], expires_at="2999-01-31T18:00:00Z")
    vault.sync()
    vault.edit(note_id, '"*.ts"', "web/**")
    vault.edit(note_id, "expires_at: 2999-01-31T18:00:00\n", "")
    vault.add("new", "Use Go", "scope: workspace\npaths: api/**\nexpires_at: 2999-02-01")
    assert vault.sync() == 0
    assert {n["text"]: (n["paths"], n["expires_at"]) for n in cast.agent.results("notes")} == {
        "Use Vite": (["web/**"], None),
        "Use Go": (["api/**"], "2999-02-01T23:59:59Z"),
    }


def test_a_bad_one_is_refused_and_changes_nothing(cast, vault, note):
    vault.edit(note, "kind: fact", "kind: rule\nexpires_at: 2001-01-01")
    assert vault.sync() == 1
    assert (cast.agent.note(note)["kind"], cast.agent.note(note)["expires_at"]) == ("fact", None)


def test_an_export_carries_them_with_headings_and_order(cast, vault, tmp_path):
    files = {"web/AGENTS.md": f"# Web\n## B\n- Tabs\n- {'Go on. ' * 90}\n## A\n- Tabs\n"}
    Importer(cast.agent).run(files, scope="workspace")
    cast.agent.add("Frozen", expires_at="2999-01-31")
    Desk(vault.root, cast.admin).sync()
    exported = {f"notes/{name}.md": vault.read(f"notes/{name}.md") for name in vault.names()}
    Importer(cast.outsider.agent).run(exported)

    def given(api):
        context = api.context(paths=["web/a.ts"])
        return "".join(character for character in context if not character.isdigit())

    assert given(cast.outsider.agent) == given(cast.agent) and "until" in given(cast.agent)
