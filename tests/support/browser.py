from pathlib import Path

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1440, "height": 900}
SCREENSHOTS = Path(__file__).parents[2] / "screenshots"
LAUNCH_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

LAYOUT_FAULTS = """() => {
  const width = document.documentElement.clientWidth;
  const faults = document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [];
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility() || element.closest(".visually-hidden, .skip, svg")) continue;
    const box = element.getBoundingClientRect();
    const name = `${element.tagName}.${element.className}: ${element.textContent.trim().slice(0, 30)}`;
    if (box.width && (box.left < -0.5 || box.right > width + 0.5)) faults.push(`outside: ${name}`);
    if (element.matches("input, textarea")) continue;
    if (element.clientWidth && element.scrollWidth > element.clientWidth + 1) faults.push(`clipped: ${name}`);
    const hides = ["hidden", "clip"].includes(getComputedStyle(element).overflowY);
    if (hides && element.scrollHeight > element.clientHeight + 1) faults.push(`cut off: ${name}`);
  }
  return faults;
}"""


def sign_in(page, url, username, password):
    page.goto(url)
    page.locator("[name=username]").fill(username)
    page.locator("[name=password]").fill(password)
    page.locator("button.primary").click()
    expect(page.locator("header.top")).to_be_visible()


def check_layout(page, name):
    """Also leaves a picture in screenshots/, for people to look at."""
    page.screenshot(path=SCREENSHOTS / f"{name}-{page.viewport_size['width']}.png")
    assert page.evaluate(LAYOUT_FAULTS) == []
