import json
import tomllib

import pytest

from tests.client.laptop import ALL_CLIENTS, HOOK_FILES, Laptop, login, snapshot

SERVER_FILES = {"claude": ".mcp.json", "codex": ".codex/config.toml", "cursor": ".cursor/mcp.json"}
LIVED_IN = {
    "AGENTS.md": "# Rules\r\n\r\nKısa yaz.",
    "CLAUDE.md": "\ufeff# For Claude\n",
    ".mcp.json": '{"mcpServers":{"db":{"command":"db","args":["a", "b"]}},"n":1.50}',
    ".claude/settings.json": '\ufeff{\r\n\t"hooks": {"SessionStart": [{"hooks": '
    '[{"type": "command", "command": "make ş"}]}], "SessionEnd": [ ]}\r\n}\r\n',
    ".codex/config.toml": '# Ours.\nmodel = "o"\n\n[mcp_servers.db]\ncommand = "db"',
    ".codex/hooks.json": "",
    ".cursor/mcp.json": '{ "mcpServers": { } }',
    ".cursor/hooks.json": '{"hooks": {"stop": [{"command": "x"}]}}\n',
}


def uninstall(laptop, **options):
    done = laptop.memoryctl("uninstall", "--yes", **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("tier", ["basic", "hook", "full"])
@pytest.mark.parametrize("client", ["claude", "codex", "cursor"])
def test_install_asks_repeats_without_change_and_is_undone_exactly(laptop, portal, client, tier):
    laptop.write(LIVED_IN)
    (laptop.repository / ".agents/skills").mkdir(parents=True)
    (laptop.repository / ".mcp.json").chmod(0o640)
    before = snapshot(laptop.folder)
    arguments = ("install", "--client", client, "--tier", tier, "--project", "api")

    declined = laptop.memoryctl(*arguments, stdin="n\n", **login(portal))
    assert f"Change {SERVER_FILES[client]}" in declined.stdout
    assert "+## Team memory" in declined.stdout
    assert (declined.returncode, snapshot(laptop.folder)) == (1, before)

    assert laptop.memoryctl(*arguments, stdin="y\ny\n", **login(portal)).returncode == 0
    assert "memoryctl mcp" in laptop.read(SERVER_FILES[client])
    hooks = laptop.read(HOOK_FILES[client])
    assert ("session-start" in hooks) == (tier != "basic")
    assert ("session-end" in hooks) == (tier == "full" and client != "cursor")

    installed = snapshot(laptop.folder)
    assert "Nothing to change." in laptop.memoryctl(*arguments).stdout
    assert snapshot(laptop.folder) == installed

    uninstall(laptop)
    assert snapshot(laptop.folder) == before


def test_what_was_in_the_files_still_applies(laptop, portal):
    laptop.write(LIVED_IN)
    laptop.install(portal)
    settings = json.loads(laptop.read(".claude/settings.json").encode())
    assert settings["hooks"]["SessionStart"][0]["hooks"][0]["command"] == "make ş"
    assert laptop.read(".mcp.json").startswith('{"mcpServers":{"db":{"command":"db","args":["a", ')
    assert list(tomllib.loads(laptop.read(".codex/config.toml"))["mcp_servers"]) == [
        "db",
        "memoryportal",
    ]
    assert json.loads(laptop.read(".cursor/hooks.json"))["version"] == 1
    assert "\n" not in laptop.read("AGENTS.md").replace("\r\n", "")


def test_a_teammate_can_uninstall_what_was_committed(laptop, portal, tmp_path):
    laptop.write({name: LIVED_IN[name] for name in ("AGENTS.md", ".mcp.json")})
    before = snapshot(laptop.repository)
    laptop.install(portal, "--tier", "full")
    uninstall(Laptop(tmp_path / "bob"), cwd=laptop.repository)
    assert snapshot(laptop.repository) == before


def test_uninstall_keeps_what_was_added_since(laptop, portal):
    laptop.install(portal)
    settings = json.loads(laptop.read(".claude/settings.json"))
    settings["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    agents = f"Above.\n{laptop.read('AGENTS.md')}Below.\n"
    laptop.write({".claude/settings.json": json.dumps(settings), "AGENTS.md": agents})
    uninstall(laptop)
    kept = {"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}}
    assert json.loads(laptop.read(".claude/settings.json")) == kept
    assert laptop.read("AGENTS.md") == "Above.\nBelow.\n"


def test_uninstall_asks_first(laptop, portal):
    laptop.install(portal)
    installed = snapshot(laptop.folder)
    assert "Delete AGENTS.md" in laptop.memoryctl("uninstall", stdin="\n").stdout
    assert snapshot(laptop.folder) == installed


def test_the_token_stays_while_another_repository_uses_it(laptop, portal):
    other = laptop.new_repository("other")
    laptop.install(portal)
    laptop.install(portal, cwd=other)
    uninstall(laptop, cwd=other)
    assert "Notes of api." in laptop.start()


def test_changing_the_tier_up_and_down_leaves_no_trace(laptop, portal):
    laptop.write(LIVED_IN)
    before = snapshot(laptop.repository)
    for tier in ("hook", "full", "hook"):
        laptop.install(portal, "--tier", tier)
    assert "session-end" not in laptop.read(".claude/settings.json")
    laptop.install(portal, "--tier", "basic")
    assert "memoryctl" not in laptop.read(".claude/settings.json")
    uninstall(laptop)
    assert snapshot(laptop.repository) == before


@pytest.mark.parametrize(
    ("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")]
)
def test_linked_files_stay_links_and_get_one_copy(laptop, portal, link, target):
    laptop.write({target: "# Rules\n", ".agents/skills/own/SKILL.md": "Own.", ".claude/x": ""})
    (laptop.repository / link).symlink_to(target)
    (laptop.repository / ".claude/skills").symlink_to("../.agents/skills")
    before = snapshot(laptop.repository)
    laptop.install(portal)
    assert (laptop.repository / link).is_symlink()
    assert laptop.read(link).count("## Team memory") == 1
    assert "@AGENTS.md" not in laptop.read(link)
    assert "`remember`" in laptop.read(".claude/skills/memory-save/SKILL.md")
    uninstall(laptop)
    assert snapshot(laptop.repository) == before


@pytest.mark.parametrize(
    ("files", "importer", "imports"),
    [
        ({"CLAUDE.md": "Ours.\n"}, "CLAUDE.md", ["@AGENTS.md"]),
        ({"CLAUDE.md": "@./AGENTS.md\n"}, "CLAUDE.md", ["@./AGENTS.md"]),
        ({"CLAUDE.md": "Not ` @AGENTS.md `.\n"}, "CLAUDE.md", ["@AGENTS.md"]),
        ({".claude/CLAUDE.md": "Ours.\n"}, ".claude/CLAUDE.md", ["@../AGENTS.md"]),
    ],
)
def test_claude_code_reads_agents_md_through_one_import(laptop, portal, files, importer, imports):
    laptop.write(files)
    laptop.install(portal)
    assert [row for row in laptop.read(importer).splitlines() if row.startswith("@")] == imports


def test_codex_gets_the_section_in_the_file_that_overrides_agents_md(laptop, portal):
    laptop.write({"AGENTS.override.md": "Mine.\n"})
    laptop.install(portal)
    assert "## Team memory" in laptop.read("AGENTS.override.md")


@pytest.mark.parametrize(
    "files",
    [
        {
            ".claude/settings.json": '{"model": "x", // a comment\n}',
            ".codex/config.toml": "[broken",
            ".cursor/mcp.json": "[]",
            "CLAUDE.md": "Kısa".encode("utf-16"),
        },
        {
            ".claude/settings.json": '{"hooks": []}',
            ".codex/hooks.json": '{"hooks": {"SessionStart": null}}',
            ".codex/config.toml": "mcp_servers = {}",
            ".cursor/mcp.json": '{"mcpServers": null}',
        },
        {
            ".mcp.json": '{"mcpServers": {"memoryportal": {"command": "theirs"}}}',
            ".codex/config.toml": '[mcp_servers."memoryportal"]\ncommand = "theirs"',
            ".agents/skills/memory-save/SKILL.md": "Theirs.",
        },
    ],
    ids=["unparsable", "of another form", "taken"],
)
def test_a_file_is_left_alone_with_a_message_when_it_is(files, laptop, portal):
    laptop.write(files)
    before = snapshot(laptop.repository)
    done = laptop.install(portal, status=1)
    for name in files:
        assert snapshot(laptop.repository)[name] == before[name]
        assert f"Left alone: {name}, because" in done.stdout
    assert "## Team memory" in laptop.read("AGENTS.md")


def test_the_token_is_in_one_private_file_that_git_ignores(laptop, portal):
    laptop.git("init", "-q", cwd=laptop.home)
    done = laptop.install(portal, "--tier", "full", "--send-messages")
    files = [path for path in laptop.folder.rglob("*") if path.is_file()]
    holders = [path for path in files if portal.token.encode() in path.read_bytes()]
    assert holders == [laptop.own / "credentials.json"]
    assert holders[0].stat().st_mode & 0o777 == 0o600
    assert laptop.git("status", "--porcelain", cwd=laptop.home) == ""
    assert portal.token not in done.stdout


@pytest.mark.parametrize(("answer", "project"), [("7\n2", "billing"), ("3", None)])
def test_without_a_project_the_person_picks_one_or_none(laptop, portal, answer, project):
    done = laptop.memoryctl("install", *ALL_CLIENTS, stdin=f"{answer}\ny\n", **login(portal))
    assert "1. api" in done.stdout
    assert json.loads(laptop.read(".memoryportal.json"))["project"] == project


@pytest.mark.parametrize("arguments", [(), ("--project", "typo")])
def test_a_project_is_never_guessed(laptop, portal, arguments):
    done = laptop.memoryctl("install", "--yes", *arguments, **login(portal))
    assert "api, billing" in done.stderr
    assert (done.returncode, snapshot(laptop.repository)) == (1, {})


def test_clients_are_detected_and_the_root_is_found_from_a_subfolder(laptop, portal):
    (laptop.home / ".codex").mkdir()
    (subfolder := laptop.repository / "src").mkdir()
    laptop.memoryctl("install", "--yes", "--no-project", cwd=subfolder, PATH="", **login(portal))
    assert json.loads(laptop.read(".memoryportal.json"))["clients"] == ["codex"]


def test_a_home_folder_kept_in_git_is_not_taken_for_the_project(laptop, portal):
    laptop.git("init", "-q", cwd=laptop.home)
    (project := laptop.home / "notes").mkdir()
    laptop.install(portal, cwd=project)
    assert (project / "AGENTS.md").exists()


def test_the_home_folder_is_refused_as_a_repository(laptop, portal):
    assert "home folder" in laptop.install(portal, cwd=laptop.home, status=1).stderr
