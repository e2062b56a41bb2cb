import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, check_layout
from tests.support.made_up import password
from tests.support.portal import Portal

README = Path(__file__).parents[2] / "README.md"
pytestmark = [pytest.mark.browser, pytest.mark.live]


def first_session_after_pasting(page, folder):
    """What Claude Code's session-start hook prints, once the token page's lines have been run."""
    home, repository = folder / "home", folder / "repository"
    home.mkdir()
    subprocess.run(["git", "init", "-q", repository], check=True)
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "no_proxy": "127.0.0.1"}

    def shell(script, typed):
        return subprocess.check_output(
            ["sh", "-ec", script], input=typed, cwd=repository, env=environment, text=True
        )

    shell(page.locator("[data-client=claude] pre").inner_text(), typed="y\n")
    [entry] = json.loads((repository / ".claude/settings.json").read_text())["hooks"][
        "SessionStart"
    ]
    event = {"session_id": "s", "cwd": str(repository), "hook_event_name": "SessionStart"}
    return shell(entry["hooks"][0]["command"], typed=json.dumps(event))


@pytest.mark.parametrize("viewport", [PHONE], ids=["phone"])
def test_from_the_printed_link_to_notes_on_a_phone(open_page, tmp_path):
    page = open_page()
    with Portal(tmp_path) as portal:
        page.goto(re.search(r"http\S+/setup/\S+", portal.log)[0])
        check_layout(page)
        page.get_by_label("Workspace name").fill("Our team")
        page.get_by_label("Username").fill("first")
        for field in page.locator("[type=password]").all():
            field.fill(password())
        page.get_by_role("button", name="Create workspace").click()
        check_layout(page)

        page.get_by_role("link", name="Connect an agent").click()
        page.get_by_label("Label").fill("laptop")
        page.get_by_role("button", name="Make token").click()
        token = page.locator("#secret").inner_text()
        check_layout(page)

        [lines] = re.findall(r"```sh\n(export MEMORYPORTAL_TOKEN.*?)```", README.read_text(), re.S)
        script = lines.split("\n", 1)[1].replace("http://127.0.0.1:8000", portal.url)
        environment = os.environ | {"MEMORYPORTAL_TOKEN": token, "no_proxy": "127.0.0.1"}
        printed = subprocess.check_output(["sh", "-ec", script], env=environment, text=True)
        text = re.search(r'"text": "([^"]+)"', lines)[1]
        assert text in printed.split('"context"')[1]

        assert text in first_session_after_pasting(page, tmp_path)

        page.get_by_role("link", name="Memory", exact=True).click()
        expect(page.locator("a.note .text")).to_have_text([text])

        page.goto(f"{portal.url}/api/v1/docs")
        expect(page.locator(".opblock").first).to_be_visible()
