import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import DESKTOP, LAUNCH_FLAGS, PHONE, sign_in

expect.set_options(timeout=20_000)


# Not for the whole session: while Playwright's event loop runs, Django refuses to query.
@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=LAUNCH_FLAGS)


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def viewport(request):
    return request.param


@pytest.fixture
def browser_errors():
    """A script or policy error on any page fails the test."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, viewport, browser_errors):
    """Opens pages that share no cookies."""
    contexts, errors = [], browser_errors

    def note_error(message):
        if message.type == "error" and "status of 4" not in message.text:
            errors.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("console", note_error)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def team(portal):
    return portal.new_team()


@pytest.fixture
def visit(portal, team, open_page):
    def visit(role, team=team, **options):
        page = open_page(**options)
        sign_in(page, portal.url, f"{team.slug}-{role}", team.password)
        return page

    return visit
