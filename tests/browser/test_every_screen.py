import pytest

from tests.support import tour
from tests.support.browser import DESKTOP, LAYOUT_FAULTS, PHONE

pytestmark = [pytest.mark.browser, pytest.mark.live]

SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((finding) => ["serious", "critical"].includes(finding.impact))
    .map((finding) => `${finding.id}: ${finding.nodes.map((node) => node.target).join(", ")}`)"""


@pytest.fixture(scope="module")
def password(portal):
    return tour.fill_demo(portal)


@pytest.mark.parametrize(
    ("viewport", "theme", "language"),
    # Each width, theme and language once. The longer Turkish words go on the narrow screen.
    [(DESKTOP, "light", "en"), (PHONE, "dark", "tr")],
    ids=["desktop-light-en", "phone-dark-tr"],
)
def test_it_fits_and_axe_finds_nothing_serious(
    portal, password, open_page, node_folder, theme, language
):
    axe = (node_folder / "node_modules/axe-core/axe.min.js").read_text()
    page = open_page(color_scheme=theme, locale=language)
    findings = {}
    for screen in tour.screens(page, portal.url, password):
        page.evaluate(f"() => {{ if (!window.axe) {{ {axe} }} }}")
        findings[screen] = page.evaluate(LAYOUT_FAULTS) + page.evaluate(SERIOUS_FINDINGS)
    assert len(findings) > 60
    assert {screen: found for screen, found in findings.items() if found} == {}
