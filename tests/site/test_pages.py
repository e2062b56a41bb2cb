import html
import re

import pytest
from django.contrib.auth import get_user_model
from django.test import Client

from memoryportal import demo
from memoryportal.workspaces import actions, first_run
from notes.models import Note, Run
from tests.support.cast import Api
from tests.support.made_up import password

HTMX = {"HX-Request": "true"}


class TestFirstRun:
    def form(self, name="first"):
        secret = password()
        return {
            "workspace": "Işık Ekibi",
            "username": name,
            "password1": secret,
            "password2": secret,
        }

    def test_the_link_makes_an_admin_who_is_no_staff_and_works_once(self, db, client):
        link = f"/setup/{first_run.setup_key()}/"
        assert client.post(link, self.form()).url == "/w/isik-ekibi/"
        assert client.get("/w/isik-ekibi/manage/").status_code == 200
        assert client.post(link, self.form("second")).status_code == 404
        user = get_user_model().objects.get()
        assert not user.is_staff and not user.is_superuser

    def test_a_double_click_has_one_result(self, db):
        link = f"/setup/{first_run.setup_key()}/"
        for _click in range(2):
            assert (
                Client().post(link, self.form(), follow=True).redirect_chain[-1][0]
                == "/w/isik-ekibi/"
            )

    def test_the_demo_does_not_spend_the_link(self, db, client):
        demo.fill(password())
        assert client.post(f"/setup/{first_run.setup_key()}/", self.form()).url == "/w/isik-ekibi/"
        assert not first_run.is_first_run()

    def test_nobody_gets_there_without_the_link(self, db, client):
        assert client.post("/setup/guess/", self.form()).status_code == 404
        page = client.get("/", follow=True).text
        assert "one-time link" in page and first_run.setup_key() not in page


def test_a_member_signs_in_without_being_staff(cast, client):
    cast.owner.user.set_password(password())
    cast.owner.user.save()
    assert client.post("/login/", {"username": "owner", "password": "wrong"}).status_code == 200
    response = client.post("/login/", {"username": "owner", "password": password()}, follow=True)
    assert response.redirect_chain[-1][0] == "/w/team/"


def test_a_removed_member_is_shut_out_at_once(cast):
    assert cast.owner.browser.get("/w/team/").status_code == 200
    actions.remove_member(cast.owner.member)
    assert cast.owner.browser.get("/w/team/").status_code == 404
    home = cast.owner.browser.get("/").text
    assert "not a member" in home and "You have been removed from team." in home


def test_an_expired_sign_in_is_not_swapped_into_the_page(cast, client):
    headers = HTMX | {"HX-Current-URL": "http://testserver/w/team/?q=x"}
    response = client.get("/w/team/notifications/bell/", headers=headers)
    assert response["HX-Redirect"] == "/login/?next=%2Fw%2Fteam%2F%3Fq%3Dx&expired=1"


def test_a_token_is_shown_once_and_revoked_by_no_other_member(cast):
    browser, url = cast.owner.browser, "/w/team/tokens/"
    secret = re.search(r"mpt_\w+", browser.post(url, {"label": "laptop", "kind": "agent"}).text)[0]
    assert secret not in browser.get(url).text
    revoke = {"revoke": cast.owner.member.tokens.get().pk}
    assert cast.teammate.browser.post(url, revoke).status_code == 404
    assert Api(secret).get("me").status_code == 200
    browser.post(url, revoke)
    assert Api(secret).get("me").status_code == 401
    assert browser.post(url, {"label": "x", "kind": "integration"}).status_code == 403


@pytest.mark.parametrize("action", ["edit", "pin", "confirm", "archive", "delete"])
def test_a_member_has_no_control_for_a_shared_note_and_cannot_post_one(cast, action):
    before = cast.agent.submit("Shared")["note"]
    url, control = f"/w/team/notes/{before['id']}/", f'name="action" value="{action}"'
    assert control in cast.admin.browser.get(url).text
    assert control not in cast.owner.browser.get(url).text
    response = cast.owner.browser.post(url, {"action": action, "text": "Mine", "version": 1})
    assert response.status_code == 403
    assert cast.agent.note(before["id"]) == before


def test_a_refused_note_keeps_its_text_in_the_form(cast):
    response = cast.owner.browser.post("/w/team/notes/new/", {"text": "y" * 501})
    assert response.status_code == 400
    assert "the limit is 500" in response.text and "y" * 501 in response.text


def test_an_edit_that_meets_another_keeps_both_texts_and_can_be_saved_again(cast):
    note_id = cast.agent.add("First")
    cast.agent.patch(f"notes/{note_id}", text="The agent's")
    edit = {"action": "edit", "text": "The admin wrote this", "version": 1}
    page = cast.admin.browser.post(f"/w/team/notes/{note_id}/", edit).text
    assert "changed this" in page and "The admin wrote this" in page and "The agent&#x27;s" in page
    assert 'name="version" value="2"' in page


def test_stale_notes_are_approved_in_bulk(cast):
    ids = [cast.agent.add(text) for text in "abc"]
    Note.objects.update(status="stale")
    response = cast.admin.browser.post(
        "/w/team/?status=stale", {"note": ids[:2], "action": "approve"}, follow=True
    )
    assert "2 notes approved" in response.text
    assert cast.agent.texts() == ["b", "a"]


@pytest.mark.parametrize(
    "query", ["page=x", "page=99", "status=x", "topic=gone", "q=%00", "project=%00"]
)
def test_a_nonsense_address_still_opens_the_list(cast, query):
    assert cast.owner.browser.get(f"/w/team/?{query}").status_code == 200


def test_opening_a_note_reads_its_notification(cast):
    held = cast.agent.add("Use npm", conflicts_with=cast.pin("Use pnpm"))
    cast.admin.browser.get(f"/w/team/notes/{held}/")
    assert cast.admin.agent.results("notifications")[0]["read"]


def test_what_agents_write_is_only_ever_text(cast):
    markup = '"><img src=x onerror=alert(1)>{{7*7}}'
    fields = {"rationale": markup, "quote": markup, "topic": markup, "resources": [markup]}
    run = cast.agent.run(client=markup)["id"]
    pin = cast.pin(f"Pin {markup}")
    note_id = cast.agent.add(f"Old {markup}", run=run, links=[pin], **fields)
    cast.agent.patch(f"notes/{note_id}", text=markup)
    cast.agent.add(f"Held {markup}", conflicts_with=pin)
    topic = Note.objects.get(pk=note_id).topic_id
    paths = [
        "",
        f"notes/{note_id}/",
        f"notes/{pin}/",
        "notes/new/",
        "preview/",
        "manage/",
        "manage/notes/note/",
        f"manage/notes/note/{note_id}/change/",
        f"manage/notes/note/{note_id}/history/",
        "manage/notes/run/",
        f"manage/notes/run/{run}/change/",
        "manage/conflicts/conflict/",
        "manage/workspaces/change/",
        "manage/topics/topic/",
        f"manage/topics/topic/{topic}/change/",
    ]
    paths += [f"?q={markup}", f"manage/notes/note/?q={markup}"]
    for path in paths:
        response = cast.admin.browser.get(f"/w/team/{path}")
        assert "&lt;img src=x" in response.text and "<img src=x" not in response.text, path
        assert "default-src 'self'" in response["Content-Security-Policy"]


def test_the_interface_speaks_turkish(cast):
    cast.agent.add("A note", kind="rule", topic="Code")
    cast.owner.browser.post("/language/", {"language": "tr"})
    page = cast.owner.browser.get("/w/team/").text
    assert all(word in page for word in ("Hafıza", "Araç erişimi", "kural · Kod"))
    assert cast.owner.member.user.language == "tr"


def test_the_preview_is_the_next_runs_text_and_starts_no_run(cast):
    cast.agent.add("Project <note>", project="api")
    cast.agent.add("Personal note", scope="personal")
    page = cast.owner.browser.get("/w/team/preview/?project=api").text
    assert not Run.objects.exists()
    shown = re.search(r'<pre id="context"[^>]*>(.*?)</pre>', page, re.S)[1]
    assert html.unescape(shown) == cast.agent.context(project="api")
