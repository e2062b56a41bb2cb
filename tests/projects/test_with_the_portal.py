import json
import shutil

import pytest

from memoryportal.client.project import log
from memoryportal.client.project.names import STATE
from memoryportal.formats.remotes import without_credentials
from tests.client.laptop import login
from tests.client.recorder import Recorder
from tests.support.made_up import made_up, password


def entries(team):
    return team.agent.get("projects/api/log")["results"]


def sign_in(desk, rest):
    for name, value in login(rest).items():
        desk.monkeypatch.setenv(name, value)


@pytest.mark.live
def test_init_close_and_scan_as_a_person_runs_them(desk, portal):
    team = portal.new_team()
    desk.git("remote", "add", "origin", f"https://ada:{password()}@example.com/acme/api.git")
    desk.install(team.agent, "--client", "claude")
    assert desk.memoryctl("project", "init", "--purpose", "Takes orders").returncode == 0
    assert team.agent.get("projects/api/card") == {
        "project": "api",
        "former_slugs": [],
        "repository": "https://example.com/acme/api.git",
        "purpose": "Takes orders",
    }
    assert "The entry is in memory's log." in desk.close(".")
    [entry] = entries(team)
    assert (entry["text"], entry["commit"]) == (
        "Add the parser",
        desk.git("log", "--format=%H")[:40],
    )
    assert STATE in desk.start()
    assert "Nothing found" in desk.project("scan", cwd=desk.home)

    # The next entry waits while the machine has no token, and the next session start delivers it.
    (desk.own / "credentials.json").rename(desk.own / "aside")
    assert "waits here" in desk.close()
    (desk.own / "aside").rename(desk.own / "credentials.json")
    assert "Log entries that wait" in desk.memoryctl("doctor").stdout
    shutil.copytree(desk.own / log.FOLDER, desk.folder / "copy")
    desk.start()
    assert (len(entries(team)), log.waiting()) == (2, [])
    # As if the portal's answer had been lost.
    shutil.copytree(desk.folder / "copy", desk.own / log.FOLDER, dirs_exist_ok=True)
    assert "refused the log entry" in desk.close("-m", f"The password is {password()}")
    assert (len(entries(team)), log.waiting()) == (2, [])


@pytest.mark.live
def test_on_another_machine_a_cards_repository_is_found_by_its_remote(desk, portal):
    team = portal.new_team()
    team.agent.expect("PATCH", "projects/api/card", repository="https://example.com/acme/api")
    sign_in(desk, team.agent)
    clone, other = (desk.new_repository(f"code/{name}") for name in ("my-clone", "api"))
    desk.git("remote", "add", "origin", "git@example.com:acme/api.git", cwd=clone)
    assert "api: No checkout is known" in desk.project("scan", cwd=desk.home)
    said = desk.project("scan", clone.parent, cwd=desk.home)
    assert f"api ({clone}): There is no {STATE}" in said and str(other) not in said


@pytest.mark.live
def test_an_entry_never_goes_to_another_workspace(desk, portal):
    ours, theirs = portal.new_team(), portal.new_team()
    link = {"url": portal.url, "workspace": ours.slug, "project": "api"}
    desk.write({".memoryportal.json": json.dumps(link | {"tier": "basic", "clients": []})})
    sign_in(desk, theirs.agent)
    assert "not for this repository's workspace" in desk.project("init", "--purpose", "Ours")
    assert "another workspace" in desk.close()
    sign_in(desk, ours.agent)
    desk.close()
    assert (len(entries(ours)), entries(theirs)) == (2, [])


def test_close_succeeds_when_the_portal_is_gone(desk):
    with Recorder() as server:
        sign_in(desk, server)
    assert "Cannot reach" in desk.close()
    assert (desk.committed(), len(log.waiting())) == (set(), 1)


def test_entries_wait_through_every_kind_of_outage_and_arrive_once(desk):
    with Recorder() as server:
        sign_in(desk, server)
        server.fail("log")
        desk.close("-m", "Bad gateway")
        for status in (404, 429, 500):
            server.scripts["log"] = lambda handler, status=status: handler.refuse(status, "no")
            assert "waits here" in desk.close("-m", f"Status {status}")
        server.requests.clear()
        server.scripts["log"] = lambda handler: handler.answer(201, {"commit": ""})
        desk.close("-m", "Back")
        desk.close("-m", "Later")
    texts = sorted(body["text"] for body in server.bodies("log"))
    assert texts == ["Back", "Bad gateway", "Later", "Status 404", "Status 429", "Status 500"]


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        (f"https://{made_up(20)}@example.com/a.git?key=1", "https://example.com/a.git"),
        (f"https://ada:{made_up(4)}/@x@example.com/a", "https://example.com/a"),
        ("ssh://git@example.com:2222/a", "ssh://git@example.com:2222/a"),
        ("ada@example.com:a.git", "example.com:a.git"),
        ("/home/ada/api", ""),
        ("file:///home/ada/api", ""),
        ("C:\\code\\api", ""),
    ],
)
def test_a_remote_leaves_the_machine_without_credentials_and_a_path_never(remote, address):
    assert without_credentials(remote) == address
