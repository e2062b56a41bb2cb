"""Every screen, on the demo workspace.

`python -m tests.support.tour` saves each at both widths, in both themes and languages, under
screenshots/. With `--readme` it remakes those in docs/images/.
"""

import argparse
import re
import shutil
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.support.browser import DESKTOP, LAUNCH_FLAGS, PHONE, sign_in
from tests.support.portal import Portal, Rest

ROOT = Path(__file__).parents[2]
FOR_THE_README = {
    "canvas-1440-light-en": "canvas",
    "conflict-1440-light-en": "conflict",
    "admin-review-1440-light-en": "review",
    "admin-note-list-1440-light-en": "notes",
    "memory-390-light-en": "phone",
}

MORE_ROWS = """
from datetime import timedelta
from django.utils import timezone
Workspace.objects.get(slug="demo").jobs.create(
    task="renew_embeddings", subject_id=0, priority=2, needs_model=True, attempts=6,
    failure="MemoryError", due_at=timezone.now() + timedelta(hours=1),
)
demo = Workspace.objects.get(slug="demo")
demo.webhooks.create(label="Team chat", url="http://127.0.0.1/", secret="shown-here", language="en")
demo.inlets.create(
    admin=demo.members.earliest("pk"), label="Shop", host="github.com", secret="shown-here"
)
"""


def fill_demo(portal):
    """Return the demo's password."""
    password = re.search(r"Password: (\S+)", portal.command("demo"))[1]
    portal.command("shell", "-c", MORE_ROWS)
    return password


def lock_out(page, url):
    page.goto(f"{url}/login/")
    while page.locator("[name=password]").count():
        page.locator("[name=username]").fill("nobody")
        page.locator("[name=password]").fill("wrong")
        with page.expect_navigation():
            page.locator("button.primary").click()


def screens(page, url, password):
    """Bring up each screen in turn, and yield its name."""

    def visit(path):
        page.goto(f"{url}/w/demo/{path}")

    def click(selector, *, then):
        page.locator(selector).first.click()
        page.locator(then).first.wait_for()

    page.goto(url)
    yield "sign-in"
    sign_in(page, url, "demo", password)
    yield "memory"
    click("#bell summary", then="#bell .popup")
    yield "bell"
    click("#account summary", then="#account .popup")
    yield "account"
    visit("?topic=Code")
    yield "canvas"
    click(".note.conflicted[href]", then=".conflict")
    click("[data-side=new] summary", then="[value=new]")
    yield "conflict"
    visit("?view=list")
    click("#filter-fold summary", then=".filters")
    click(".notes .check", then=".bulk")
    yield "list"
    visit("?scope=personal")
    click("a.note", then=".drawer")
    for fold in page.locator(".drawer summary").all():
        fold.click()
    yield "drawer"
    visit("tokens/")
    page.locator("[name=label]").fill("laptop")
    click("button.primary", then="#secret")
    yield "tokens"
    click(".sure summary", then="[name=revoke]")
    yield "revoke"
    for path in ("notes/new/", "?q=zzzz", "?kind=rule", "preview/", "profile/", "notifications/"):
        visit(path)
        yield re.sub(r"\W+", "-", path).strip("-")
    yield from admin_screens(page, f"{url}/w/demo/manage/")
    invitation = page.locator("#invitation").inner_text()
    for path in ("password/", "my-data/", "nothing/"):
        page.goto(f"{url}/{path}")
        yield path.strip("/")
    page.context.clear_cookies()
    page.goto(invitation)
    yield "join"
    for path in ("reset/", "reset/sent/", "reset/used/link/"):
        page.goto(f"{url}/password/{path}")
        yield f"password-{path.strip('/').replace('/', '-')}"
    lock_out(page, url)
    yield "locked-out"


def admin_screens(page, admin):
    """Ends on a new invitation's link."""

    def follow(selector):
        with page.expect_navigation():
            page.locator(selector).first.click()

    def choose(action):
        page.locator(".action-select").first.check()
        page.locator("[name=action]").select_option(action)
        follow("[name=index]")

    page.goto(admin)
    yield "admin-review"
    menu = page.locator(".sections a").evaluate_all("links => links.map((a) => a.href)")
    for address in (*menu[1:], f"{admin}workspaces/change/"):
        name = f"admin-{address.split('/')[-2]}"
        page.goto(address)
        yield f"{name}-list"
        if page.locator("tbody th a").count():
            follow("tbody th a")
            yield name
        if page.locator(".heading [href$='history/']").count():
            follow(".heading [href$='history/']")
            yield f"{name}-history"
    page.goto(f"{admin}notes/note/")
    page.locator(".filter summary").nth(1).click()
    yield "admin-filter"
    page.keyboard.press("Escape")
    choose("erase")
    yield "admin-erase"
    page.goto(f"{admin}topics/topic/")
    choose("merge")
    yield "admin-merge"
    page.locator("[name=into]").select_option(index=1)
    follow("button.primary")
    yield "admin-merge-preview"
    added = ["notes/note", "topics/topic", "workspaces/project", "pull_requests/inlet"]
    for model in (*added, "webhooks/webhook", "workspaces/invitation"):
        page.goto(f"{admin}{model}/add/")
        yield f"admin-{model.split('/')[1]}-add"
    page.locator("[name=label]").fill("A new colleague")
    follow("button.primary")
    yield "admin-invitation-link"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readme", action="store_true")
    parser.add_argument("--quick", action="store_true", help="each width, theme and language once")
    options = parser.parse_args()
    readme, looks = options.readme, product((DESKTOP, PHONE), ("light", "dark"), ("en", "tr"))
    if options.quick:
        looks = [(DESKTOP, "light", "en"), (PHONE, "dark", "tr")]
    if readme:
        looks = [(DESKTOP, "light", "en"), (PHONE, "light", "en")]

    with (
        TemporaryDirectory() as folder,
        Portal(folder, models=True) as portal,
        sync_playwright() as p,
    ):
        password = fill_demo(portal)
        token = portal.command("addtoken", "demo", "--workspace", "demo").strip()
        Rest(portal.url, token).wait_until_idle()
        browser = p.chromium.launch(executable_path=shutil.which("chromium"), args=LAUNCH_FLAGS)
        for viewport, theme, language in looks:
            page = browser.new_page(viewport=viewport, color_scheme=theme, locale=language)
            for screen in screens(page, portal.url, password):
                name = f"{screen}-{viewport['width']}-{theme}-{language}"
                page.mouse.move(0, 0)
                if not readme:
                    page.screenshot(path=ROOT / "screenshots" / f"{name}.png")
                elif name in FOR_THE_README:
                    page.screenshot(path=ROOT / "docs/images" / f"{FOR_THE_README[name]}.png")
            page.close()


if __name__ == "__main__":
    main()
