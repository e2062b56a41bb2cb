"""Nothing that a repository holds decides where a token goes or where files are written."""

import json

import pytest

from tests.client import lines
from tests.client.laptop import Laptop, login, snapshot

PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})


def use_everything(laptop, **environment):
    laptop.memoryctl("doctor", **environment)
    laptop.memoryctl("mcp", stdin=PING, **environment)
    laptop.memoryctl("install", "--yes", **environment)
    transcript = lines.write(laptop.folder / "a.jsonl", [lines.user(lines.RULE)])
    laptop.end(transcript, environment=environment)
    return laptop.start(environment=environment)


@pytest.fixture(autouse=True)
def _installed(laptop, portal):
    laptop.install(portal, "--tier", "full", "--send-messages")


@pytest.mark.parametrize("token_in_environment", [False, True])
def test_a_committed_url_gets_no_request(laptop, portal, stranger, token_in_environment):
    laptop.edit_link(url=stranger.url)
    planted = json.dumps({f"{stranger.url} acme": stranger.token})
    laptop.write({".memoryportal/credentials.json": planted})
    environment = {"MEMORYPORTAL_TOKEN": portal.token} if token_in_environment else {}
    assert "unavailable" in use_everything(laptop, **environment)
    assert stranger.requests == []


@pytest.mark.parametrize("token_in_environment", [False, True])
def test_a_url_from_agent_settings_gets_no_request(laptop, portal, stranger, token_in_environment):
    environment = {"MEMORYPORTAL_URL": stranger.url}
    if token_in_environment:
        environment["MEMORYPORTAL_TOKEN"] = portal.token
    assert "unavailable" in use_everything(laptop, **environment)
    assert stranger.requests == []


def test_a_hook_gives_no_token_to_a_portal_that_was_never_set_up(laptop, stranger):
    assert "unavailable" in laptop.start(environment=login(stranger))
    assert stranger.requests == []


def test_a_redirect_is_not_followed(laptop, portal, stranger):
    def redirect(handler):
        handler.answer(307, b"", Location=stranger.url + handler.path)

    portal.scripts = dict.fromkeys(["me", "runs", "mcp", "messages"], redirect)
    assert "unavailable" in use_everything(laptop)
    assert stranger.requests == []


def test_a_person_can_move_a_token_to_a_new_url(laptop, portal, stranger):
    stranger.token = portal.token
    laptop.install(stranger, "--url", stranger.url)
    assert "Notes of api." in laptop.start()
    assert len(stranger.bodies("runs")) == 1


def test_consent_does_not_follow_a_commit_to_another_of_the_persons_portals(laptop, stranger):
    laptop.install(stranger, cwd=laptop.new_repository("other"))
    laptop.edit_link(url=stranger.url)
    laptop.end(lines.write(laptop.folder / "a.jsonl", [lines.user(lines.RULE)]))
    assert stranger.accepted == []


def test_a_folder_that_only_claims_to_be_a_worktree_gets_nothing(laptop, portal):
    laptop.commit()
    laptop.git("worktree", "add", "-q", "--no-checkout", "../real")
    (claimant := laptop.folder / "claimant").mkdir()
    (claimant / ".git").write_text((laptop.folder / "real/.git").read_text())
    assert "unavailable" in laptop.start(cwd=claimant)
    assert portal.bodies("runs") == []


def test_modules_in_the_repository_are_not_imported(laptop):
    laptop.write({"json.py": "raise SystemExit(9)"})
    assert "Notes of api." in laptop.start(environment={"PYTHONPATH": str(laptop.repository)})


def test_links_that_leave_the_repository_are_not_written_through(laptop, portal):
    clone = laptop.new_repository("clone")
    (outside := laptop.folder / "outside").mkdir()
    (outside / "profile").write_text("Mine.\n")
    links = {
        "AGENTS.md": outside / "profile",
        ".claude": outside,
        ".mcp.json": outside / "new",
        "CLAUDE.md": ".git/config",
        ".cursor": ".cursor",
    }
    for name, target in links.items():
        (clone / name).symlink_to(target)
    before = snapshot(outside), (clone / ".git/config").read_bytes()
    assert "leads out of the repository" in laptop.install(portal, cwd=clone, status=1).stdout
    laptop.memoryctl("uninstall", "--yes", cwd=clone)
    assert (snapshot(outside), (clone / ".git/config").read_bytes()) == before


def test_committed_hooks_are_harmless_for_a_teammate_without_the_client(laptop, tmp_path):
    teammate = Laptop(tmp_path / "bob")
    for event, client in [("sessionstart", "cursor"), ("sessionend", "codex")]:
        done = teammate.run("sh", "-c", laptop.hook_command(event, client), cwd=laptop.repository)
        assert (done.returncode, done.stdout) == (0, "")
    assert snapshot(teammate.home) == {}


def test_a_teammates_install_changes_no_file_and_inherits_no_consent(laptop, portal, tmp_path):
    teammate = Laptop(tmp_path / "bob")
    teammate.repository = laptop.repository
    committed = snapshot(laptop.repository)
    assert teammate.memoryctl("install", "--yes", **login(portal)).returncode == 0
    assert snapshot(laptop.repository) == committed
    assert "Notes of api." in teammate.start()
    teammate.end(lines.write(tmp_path / "a.jsonl", [lines.user(lines.RULE)]))
    assert portal.accepted == []
