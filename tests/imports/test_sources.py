import codecs

import pytest

from memoryportal.client.errors import Problem
from memoryportal.client.imports.sources import find

TURKISH = "- Dağıtım salı yapılır\n"


def write(root, files):
    for name, content in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def found(path, *, everything=False, encoding=None):
    return find(path, everything=everything, encoding=encoding)


def test_a_repository_gives_its_instruction_files(tmp_path):
    wanted = ["AGENTS.md", "api/AGENTS.md", ".cursor/rules/a/b.mdc", ".claude/rules/c.md"]
    others = ["README.md", "node_modules/x/AGENTS.md", ".claude/skills/s/SKILL.md", ".git/HEAD"]
    write(tmp_path, dict.fromkeys([*wanted, *others, "docs/style.md"], "See @docs/style.md"))
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert sorted(found(tmp_path).texts) == sorted([*wanted, "docs/style.md"])
    assert found(tmp_path).left_out == 1
    assert "README.md" in found(tmp_path, everything=True).texts
    assert list(found(tmp_path / "api/AGENTS.md").texts) == ["api/AGENTS.md"]


def test_a_vault_gives_every_page(tmp_path):
    write(tmp_path, dict.fromkeys([".obsidian/a.md", ".trash/b.md", "AGENTS.md", "x/c.md"], "Hi"))
    assert list(found(tmp_path).texts) == ["AGENTS.md", "x/c.md"]


def test_a_cloned_file_brings_in_nothing_from_outside(tmp_path):
    write(tmp_path, {"diary.md": "Private", "clone/CLAUDE.md": "@../diary.md"})
    (tmp_path / "clone/AGENTS.md").symlink_to(tmp_path / "diary.md")
    texts, skipped, _left_out = found(tmp_path / "clone")
    assert list(texts) == ["CLAUDE.md"] and "leads out" in skipped["AGENTS.md"]


@pytest.mark.parametrize(
    "content",
    [
        TURKISH.encode("utf-8-sig"),
        TURKISH.encode("utf-16"),
        codecs.BOM_UTF16_BE + TURKISH.encode("utf-16-be"),
        TURKISH.encode("utf-16-le"),
    ],
)
def test_unicode_is_read_in_any_form(tmp_path, content):
    write(tmp_path, {"AGENTS.md": content})
    assert found(tmp_path).texts == {"AGENTS.md": TURKISH}


def test_another_encoding_is_never_guessed(tmp_path):
    write(tmp_path, {"a.md": TURKISH.encode("windows-1254"), "b.md": TURKISH})
    assert "--encoding windows-1254" in found(tmp_path).skipped["a.md"]
    assert found(tmp_path, encoding="windows-1254").texts == {"a.md": TURKISH, "b.md": TURKISH}


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(Problem, match="There is no"):
        found(tmp_path / "nowhere")


def test_other_tools_rules_and_names_with_spaces_are_read(tmp_path):
    names = [".windsurfrules", ".clinerules/a/b.md", ".windsurf/rules/c.md", "web/.clinerules"]
    named = ["docs/team rules.md", "docs/more rules.md"]
    instructions = (
        "See @docs/team rules.md, @docs/more\\ rules.md and @gone.md. Ask @ada about x.md"
    )
    write(tmp_path, {**dict.fromkeys([*names, *named, "x.md"], "Hi"), "CLAUDE.md": instructions})
    texts, skipped, _left_out = found(tmp_path)
    assert set(texts) == {"CLAUDE.md", *names, *named}
    assert skipped == {"gone.md": "CLAUDE.md names it, but it does not exist."}
