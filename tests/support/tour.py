"""Every screen, on the demo workspace.

`python -m tests.support.tour` saves each at both widths, in both themes and languages, under
screenshots/. With `--readme` it remakes the three in docs/images/.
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
    "memory-390-light-en": "phone",
}


def fill_demo(portal):
    """Return the demo's password."""
    return re.search(r"Password: (\S+)", portal.command("demo"))[1]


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
    visit("members/")
    page.locator("[name=label]").fill("A new colleague")
    click("button.primary", then="#invitation")
    invitation = page.locator("#invitation").inner_text()
    click(".person summary", then="[name=remove]")
    yield "members"
    for path in ("notes/new/", "?q=zzzz", "preview/", "proposals/", "profile/", "notifications/"):
        visit(path)
        yield re.sub(r"\W+", "-", path).strip("-")
    for path in ("projects/", "settings/", "topics/"):
        visit(path)
        yield path.strip("/")
    click(".rows a.button", then="#into")
    yield "topic"
    click("form:has(#into) button", then="form.row")
    yield "topic-merge"
    for path in ("password/", "nothing/"):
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readme", action="store_true")
    readme = parser.parse_args().readme
    looks = product((DESKTOP, PHONE), ("light", "dark"), ("en", "tr"))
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
