"""memoryctl as a process, against a real portal."""

import pytest

from tests.client.laptop import Laptop, login

pytestmark = pytest.mark.live


def test_a_person_syncs_edits_and_checks_a_vault(portal, tmp_path):
    team, laptop = portal.new_team(), Laptop(tmp_path)
    pin = team.admin.add("Use tabs", kind="rule")["id"]
    root = laptop.folder / "vault"

    def vault(command, *arguments, **options):
        return laptop.memoryctl("vault", command, root, *arguments, **options)

    unknown = vault("sync")
    assert "Which portal?" in unknown.stderr and not root.exists()
    agent = login(team.admin_agent)
    assert vault("sync", **agent).stdout == "Synced: 1 note file written.\n"
    [path] = root.glob("notes/*.md")
    path.write_text(path.read_text().replace("Use tabs", "Use [[spaces]]"))

    assert "takes a person token" in vault("sync", "--as-person", **agent).stderr
    person = agent | {"MEMORYPORTAL_PERSON_TOKEN": team.admin.token}
    declined = vault("sync", "--as-person", stdin="n\n", **person)
    assert (declined.returncode, "+Use [[spaces]]" in declined.stdout) == (1, True)
    assert team.admin.get(f"notes/{pin}")["text"] == "Use tabs"
    assert vault("sync", "--as-person", stdin="y\n", **person).returncode == 0
    assert team.admin.get(f"notes/{pin}")["text"] == "Use [[spaces]]"
    files = (path for path in laptop.folder.rglob("*") if path.is_file())
    assert not any(team.admin.token.encode() in path.read_bytes() for path in files)

    checked = vault("check")
    assert (checked.returncode, "[[spaces]], which is missing" in checked.stdout) == (0, True)
    assert vault("check", "--strict").returncode == 1
