import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

pytestmark = pytest.mark.sweep


def page(cast, path):
    response = cast.admin.browser.get(f"/w/team/{path}")
    assert response.status_code == 200 and "Pinned note" in response.text


REQUESTS = {
    "post": lambda cast, pin: cast.agent.add(f"After {pin}", kind="rule"),
    "recall after a write": lambda cast, pin: cast.agent.run(project="api", query="note"),
    "skeleton": lambda cast, pin: cast.agent.get("skeleton").json()["context"],
    "list": lambda cast, pin: cast.agent.results("notes", status="all"),
    "search": lambda cast, pin: cast.agent.results("notes", q="note"),
    "topics": lambda cast, pin: cast.agent.results("topics"),
    "conflicts": lambda cast, pin: cast.agent.results("conflicts"),
    "notifications": lambda cast, pin: cast.admin.agent.results("notifications"),
    "canvas": lambda cast, pin: page(cast, ""),
    "list page": lambda cast, pin: page(cast, "?view=list&q=note"),
    "drawer": lambda cast, pin: page(cast, f"notes/{pin}/"),
}


@pytest.mark.parametrize("request_name", REQUESTS)
def test_queries_do_not_grow_with_notes(cast, request_name):
    def count_after_adding(numbers):
        for number in numbers:
            pin = cast.pin(f"Pinned note {number}", project="api", resources=[f"card:{number}"])
            cast.teammate.agent.add(f"Fact note {number}", kind="fact", links=[pin])
            cast.agent.add(f"Held note {number}", project="api", conflicts_with=pin)
        with CaptureQueriesContext(connection) as queries:
            REQUESTS[request_name](cast, pin)
        return len(queries)

    count_after_adding(range(20, 25))  # fills the caches that no write empties
    assert count_after_adding([1]) == count_after_adding(range(2, 12))


def test_a_repeated_recall_reads_the_token_and_writes_the_run(cast, django_assert_num_queries):
    cast.agent.add("A note")
    cast.agent.run()
    with django_assert_num_queries(2):
        cast.agent.run()
