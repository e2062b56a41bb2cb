from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.portal import Portal

pytestmark = pytest.mark.live


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def portal(request, tmp_path_factory):
    database = {}
    if request.param == "postgresql":
        database["DATABASE_URL"] = request.getfixturevalue("postgres_server").new_database()
    with Portal(tmp_path_factory.mktemp(request.param), **database) as portal:
        yield portal


def at_once(api, writers, work):
    start = Barrier(writers)

    def writer(number):
        own = api.another()
        start.wait()
        return work(own, number)

    with ThreadPoolExecutor(writers) as pool:
        return list(pool.map(writer, range(writers)))


def test_32_writers_fill_memory_to_exactly_the_ceiling(portal):
    team = portal.new_team()

    def write(api, number):
        # Each writer also repeats some of its neighbour's texts.
        texts = [f"Note {(number + (line % 8 == 0)) % 32}/{line}" for line in range(36)]
        texts[1::9] = [f"Shared by all {line}" for line in range(4)]
        return [api.send("POST", "notes", text=text, scope="workspace")[0] for text in texts]

    statuses = Counter(status for some in at_once(team.agent, 32, write) for status in some)
    assert set(statuses) == {200, 201, 409}
    assert statuses[201] == 1_000
    listed = team.agent.get("notes", status="all", limit=1_000)
    assert listed["count"] == len({note["text"] for note in listed["results"]}) == 1_000
    assert team.admin.get("notifications")["count"] == 1


def test_ten_simultaneous_posts_of_one_text_make_one_note(portal):
    team = portal.new_team()
    note = {"text": "CI uses Python 3.12", "scope": "personal", "project": "api"}
    outcomes = at_once(team.agent, 10, lambda api, _: api.post("notes", **note)["outcome"])
    assert Counter(outcomes) == {"created": 1, "merged": 9}
    assert team.agent.get("notes")["count"] == 1


def test_of_simultaneous_edits_of_one_version_one_wins(portal):
    team = portal.new_team()
    path = f"notes/{team.agent.add('First')['id']}"
    statuses = at_once(
        team.agent, 10, lambda api, n: api.send("PATCH", path, text=f"{n}", version=1)[0]
    )
    assert Counter(statuses) == {200: 1, 409: 9}
