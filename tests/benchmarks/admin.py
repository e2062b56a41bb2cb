"""Each admin page at 10,000 notes against 1,000: python -m tests.benchmarks.admin

The two workspaces have a portal each, and their requests take turns.
"""

import http.client
import re
import sys
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from tests.benchmarks.common import Report, fresh_portal, milliseconds
from tests.benchmarks.speed import SIGN_IN

SIZES, ROUNDS = (1_000, 10_000), 7
ROOT = str(Path(__file__).parents[2])
LISTS = [
    *("notes/note/", "topics/topic/", "conflicts/conflict/", "conflicts/doubt/", "notes/proposal/"),
    *("notes/noteevent/", "workspaces/change/", "notes/run/", "workspaces/project/"),
    *("workspaces/member/", "workspaces/invitation/", "workspaces/token/", "background/job/"),
    "workspaces/workspace/",
]
VARIANTS = [
    *("notes/note/?q=customer+invoices", "notes/note/?kind=rule&trust=provisional"),
    *("notes/note/?o=1", "notes/note/?p=20", "notes/note/add/", "notes/noteevent/?q=legacy"),
]


class Browser:
    def __init__(self, portal, size):
        self.team = portal.new_team(max_notes=20_000)
        slug = self.team.slug
        fill = f"from tests.support.busy import fill; fill({slug!r}, {size})"
        portal.command("shell", "--pythonpath", ROOT, "-c", fill)
        cookie = portal.command("shell", "-v0", "-c", SIGN_IN.format(name=f"{slug}-admin")).strip()
        self.root, self.headers = f"/w/{slug}/manage/", {"Cookie": cookie}
        self.host = urlsplit(portal.url).netloc

    def get(self, path):
        connection = http.client.HTTPConnection(self.host)
        connection.request("GET", self.root + path, headers=self.headers)
        response = connection.getresponse()
        assert response.status == 200, path
        return response.read().decode()

    def pages(self):
        """By a name that is the same in both workspaces."""
        found = {path or "Review": path for path in ("", *LISTS, *VARIANTS)}
        for path in LISTS:
            if row := re.search(rf"{path}\d+/change/", self.get(path)):
                found[f"{path}ID/change/"] = row[0]
                if history := re.search(rf"{path}\d+/history/", self.get(row[0])):
                    found[f"{path}ID/history/"] = history[0]
        return found | {
            "notes/run/ID/change/?q=legacy": found["notes/run/ID/change/"] + "?q=legacy"
        }


def main():
    report = Report()
    with fresh_portal(models=False) as one, fresh_portal(models=False) as other:
        browsers = [Browser(*pair) for pair in zip((one, other), SIZES, strict=True)]
        pages = [browser.pages() for browser in browsers]
        for name in pages[0]:
            times = [[], []]
            for turn in range(ROUNDS):
                for browser, paths, taken in zip(browsers, pages, times, strict=True):
                    # A write before each request, so that no cache could answer it.
                    browser.team.agent.add(f"{name} {turn}", kind="fact")
                    taken.append(milliseconds(partial(browser.get, paths[name])))
            small, large = map(median, times)
            shown = f"{large:.0f} / {small:.0f} ms = {large / small:.2f}"
            report.line(name, shown, large / small, most=2)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
