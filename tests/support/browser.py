from pathlib import Path

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1440, "height": 900}
LAUNCH_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text()


def sign_in(page, url, username, password):
    page.goto(url)
    page.locator("[name=username]").fill(username)
    page.locator("[name=password]").fill(password)
    page.locator("button.primary").click()
    expect(page.locator("header.top")).to_be_visible()


def check_layout(page):
    faults = page.evaluate(LAYOUT_FAULTS)
    assert not faults, (page.url, faults[:5])
