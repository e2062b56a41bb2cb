"""What holds for every model in the admin."""

import re

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.admin.rows import LISTS, add_rows, pages
from tests.support.forms import said
from topics.models import Topic


def test_admin_leads_to_a_workspace_that_one_administers(cast, client):
    assert cast.admin.browser.get("/admin/").url == "/w/team/manage/"
    assert cast.owner.browser.get("/admin/").status_code == 403
    assert client.get("/admin/").url == "/login/?next=/admin/"


def test_every_page_is_for_this_workspaces_admins_alone(cast, client):
    add_rows(cast, [1])
    cast.outsider.user.is_superuser = cast.outsider.user.is_staff = True
    cast.outsider.user.save()
    visitors = cast.admin.browser, cast.owner.browser, cast.outsider.browser, client
    for url in pages(cast.admin):
        answers = [visitor.get(url) for visitor in visitors]
        assert [answer.status_code for answer in answers] == [200, 403, 404, 302], url
        assert "default-src 'self'" in answers[0]["Content-Security-Policy"]
        assert not re.search(r"<style|<script>| style=| on[a-z]+=", answers[0].text), url
        assert cast.owner.browser.post(url, {"action": "archive"}).status_code == 403


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("topics/", "topics/topic/"),
        ("topics/{}/", "topics/topic/{}/change/"),
        ("topics/{}/merge/", "topics/topic/{}/change/"),
        ("topics/{}/delete/", "topics/topic/{}/change/"),
        ("projects/", "workspaces/project/"),
        ("members/", "workspaces/member/"),
        ("settings/", "workspaces/workspace/"),
        ("proposals/", "notes/proposal/"),
    ],
)
def test_an_old_address_leads_to_its_page(cast, old, new):
    topic = Topic.objects.named(cast.workspace, "Code").pk
    url = f"/w/team/{old.format(topic)}"
    assert cast.admin.browser.get(url).url == f"/w/team/manage/{new.format(topic)}"
    assert "nothing was changed" in said(cast.admin.browser.post(url, follow=True))
    assert cast.owner.browser.get(url).status_code == 403


@pytest.mark.sweep
def test_no_pages_queries_grow_with_its_rows(cast):
    def count(url):
        with CaptureQueriesContext(connection) as queries:
            assert cast.admin.browser.get(url).status_code == 200
        return len(queries)

    def counts():
        count("/w/team/manage/")  # fills the cache of scopes
        return {url: count(url) for url in urls}

    # From five unread notifications on, the bell takes one query more.
    add_rows(cast, range(5))
    urls = pages(cast.admin)
    few = counts()
    add_rows(cast, range(5, 12))
    assert counts() == few


@pytest.mark.sweep
@pytest.mark.parametrize("path", LISTS)
def test_every_filter_and_order_of_a_list_works(cast, admin, path):
    add_rows(cast, [1])
    page = admin.get(path)
    links = set(re.findall(r'href="(\?[^"]*)"', page.text))
    assert len(links) > 2 or path == "workspaces/workspace/"
    for query in (
        *links,
        "?q=%C4%B1+%25_*[%5C",
        "?q=%00",
        "?q=%2312",
        "?p=99&e=1",
        "?o=99.x",
        "?all=",
    ):
        answer = cast.admin.browser.get(admin.ROOT + path + query.replace("&amp;", "&"))
        assert answer.status_code == 200, query


@pytest.mark.parametrize(
    "url",
    [
        "notes/note/?text__startswith=a",
        "notes/proposal/?note__text__contains=a",
        "workspaces/token/?digest__startswith=a",
        "workspaces/member/?user__password__startswith=a",
        "workspaces/member/1/change/?_to_field=id",
        "notes/note/?_popup=1",
    ],
)
def test_no_field_can_be_probed_through_the_address(cast, admin, url):
    assert cast.admin.browser.get(admin.ROOT + url).status_code == 400


@pytest.mark.parametrize("row", ["x", "9" * 30, "-1"])
def test_a_nonsense_row_is_refused(cast, admin, row):
    assert admin.get(f"notes/note/{row}/change/").status_code == 404
    form = {"action": "archive", "_selected_action": row}
    assert cast.admin.browser.post(admin.ROOT + "notes/note/", form).status_code == 400


def test_an_action_leads_back_only_into_the_admin(cast, admin):
    form = {"action": "pin", "_selected_action": cast.agent.add("A"), "next": "//example.com/"}
    assert cast.admin.browser.post(admin.ROOT + "notes/note/", form).url.startswith(admin.ROOT)


def test_djangos_own_log_stays_empty(cast, admin):
    admin.save("notes/note/add/", text="Added")
    admin.save(f"notes/note/{admin.rows('notes/note/')[0]}/change/", text="Changed")
    assert cast.agent.texts() == ["Changed"] and not LogEntry.objects.exists()
