import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from tests.support.cast import run_jobs
from tests.support.made_up import password
from tests.support.tables import tables_holding

OFFICE, HOME = "192.0.2.1", "198.51.100.7"
SIGNED_IN, WRONG, LOCKED = 302, 200, 429
NEW = dict.fromkeys(("new_password1", "new_password2"), password()[::-1])


@pytest.fixture(autouse=True)
def people(cast, settings):
    settings.SENDS_EMAIL, settings.BASE_URL = True, "http://memory.example.com"
    for user in (cast.owner.user, cast.admin.user):
        user.set_password(password())
        user.save()
    cast.owner.browser.post("/w/team/profile/", {"email": "owner@example.com"})


def sign_in(name, secret=None, address=OFFICE):
    form = {"username": name, "password": secret or password()}
    return Client(REMOTE_ADDR=address).post("/login/", form).status_code


def guess(name, times=5, address=OFFICE):
    return [sign_in(name, "wrong", address) for _ in range(times)]


def ask_for_link(email, **options):
    response = Client().post("/password/reset/", {"email": email}, **options)
    run_jobs()
    return response


def test_guesses_lock_one_name_at_one_address_for_a_while(cast):
    assert guess("owner") == guess("nobody") == [WRONG] * 4 + [LOCKED]
    assert sign_in("owner") == sign_in(" ｏwner ") == LOCKED
    assert sign_in("admin") == sign_in("owner", address=HOME) == SIGNED_IN
    assert cast.agent.get("me").status_code == 200
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("owner") == SIGNED_IN


def test_signing_in_forgives_earlier_slips():
    assert [*guess("owner", 4), sign_in("owner"), *guess("owner", 4)].count(LOCKED) == 0


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("2001:db8::1", "2001:db8::2", LOCKED),
        ("2001:db8::1", "2001:db8:1::1", SIGNED_IN),
        (f"::ffff:{OFFICE}", f"::ffff:{HOME}", SIGNED_IN),
        ("unknown", "unknown", LOCKED),
    ],
)
def test_what_counts_as_one_address(first, second, status):
    guess("owner", address=first)
    assert sign_in("owner", address=second) == status


def test_nothing_typed_is_stored_or_logged(client, caplog):
    form = {"username": "xylophant1", "password": "xylophant2", "next": "/xylophant3"}
    headers = {"User-Agent": "xylophant4", "Accept": "xylophant5"}
    for _ in range(6):
        response = client.post("/login/?q=xylophant6", form, headers=headers)
    assert (response.status_code, response["Retry-After"]) == (LOCKED, "900")
    assert "Wait 15 minutes" in response.text
    assert tables_holding("xylophant") == []
    assert "Locking out" in caplog.text
    assert "xylophant" not in caplog.text


def test_a_mailed_link_sets_a_password_once(cast, client, mailoutbox):
    guess("owner")
    ask_for_link("OWNER@example.com", headers={"Host": "localhost"})
    [mail] = mailoutbox
    assert mail.to == ["owner@example.com"]
    link = re.search(r"http://memory\.example\.com(/\S+)", mail.body)[1]
    form = client.get(link).url
    weak = client.post(form, dict.fromkeys(NEW, "password"))
    assert "too common" in weak.text
    assert client.post(form, NEW).url == "/login/"

    assert (sign_in("owner"), sign_in("owner", NEW["new_password1"])) == (WRONG, SIGNED_IN)
    assert cast.owner.browser.get("/").url.startswith("/login/")
    assert "has been used" in Client().get(link).text


def test_the_answer_does_not_tell_who_has_an_account(cast, mailoutbox):
    cast.owner.user.is_active = False
    cast.owner.user.save(update_fields=["is_active"])
    for email in ("owner@example.com", "nobody@example.com"):
        assert ask_for_link(email).url == "/password/reset/sent/"
    assert ask_for_link("").status_code == 400
    assert mailoutbox == []


def test_a_mailbox_cannot_be_flooded(mailoutbox):
    statuses = [ask_for_link("owner@example.com").status_code for _ in range(7)]
    assert (statuses, len(mailoutbox)) == ([302] * 5 + [LOCKED] * 2, 5)
    assert sign_in("owner") == SIGNED_IN


def test_without_smtp_the_page_says_what_to_do(settings, mailoutbox):
    settings.SENDS_EMAIL = False
    assert "changepassword" in ask_for_link("owner@example.com").text
    assert mailoutbox == []
