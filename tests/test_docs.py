"""The manual's reference tables say what the code has, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands

from memoryportal.api.urls import ROUTES
from memoryportal.mcp.tools import TOOLS
from memoryportal.workspaces.models import Workspace

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MOST_WORDS = 16_000


def table(page, heading):
    """The rows of the table whose first column has this heading."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    lines = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def names_in(page, heading):
    return {name for row in table(page, heading) for name in re.findall("`(.*?)`", row[0])}


def test_routes():
    routes = {re.sub(r"<\w+:(\w+)>", lambda found: found[1].upper(), route) for route in ROUTES}
    assert names_in("rest.md", "Routes") == routes


def test_tools():
    assert names_in("mcp.md", "Tool") == set(TOOLS)


def test_commands():
    ours = {name for name, app in get_commands().items() if app == "memoryportal"}
    assert names_in("operating.md", "Command") == ours


def test_environment_variables():
    sources = [ROOT / "memoryportal" / name for name in ("settings.py", "environment.py")]
    read = re.findall(r'"(MEMORYPORTAL_\w+|DATABASE_URL)"', "".join(map(Path.read_text, sources)))
    # uvicorn reads the last one.
    assert names_in("operating.md", "Variable") == {*read, "FORWARDED_ALLOW_IPS"}


def test_settings_and_their_defaults():
    defaults = {f"`{name}`": str(getattr(Workspace(), name)) for name in Workspace.SETTINGS}
    assert {row[0]: row[1] for row in table("admin.md", "Setting")} == defaults


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")([^)"#:]*)(?:#([^)]*))?[)"]', page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= MOST_WORDS
