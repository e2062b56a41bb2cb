import pytest
from django.test import Client

from tests.support.made_up import password
from tests.support.portal import Portal

HOST = "memory.example.com"
BASE_URL = f"https://{HOST}"


@pytest.fixture
def behind_https(db, settings):
    settings.BASE_URL, settings.BEHIND_HTTPS, settings.SECURE_HSTS_SECONDS = BASE_URL, True, 60
    settings.ALLOWED_HOSTS, settings.CSRF_TRUSTED_ORIGINS = [HOST, "127.0.0.1"], [BASE_URL]


@pytest.mark.live
def test_the_deployment_check_is_clean(tmp_path):
    portal = Portal(tmp_path, MEMORYPORTAL_BASE_URL=BASE_URL)
    assert "no issues" in portal.command("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize(
    ("headers", "origin", "secure"),
    [
        ({"Host": HOST, "X-Forwarded-Proto": "https"}, BASE_URL, True),
        ({"Host": HOST}, BASE_URL, True),
        ({"Host": "127.0.0.1:8000"}, BASE_URL, False),
        ({"Host": "127.0.0.1:8000"}, "http://127.0.0.1:8000", False),
    ],
    ids=["a full proxy", "one that sends the host", "one that sends nothing", "no proxy"],
)
def test_signing_in_works_whatever_the_proxy_says(behind_https, cast, headers, origin, secure):
    cast.owner.user.set_password(password())
    cast.owner.user.save()
    client = Client(enforce_csrf_checks=True, headers=headers | {"Origin": origin})
    page = client.get("/login/")
    assert ("Strict-Transport-Security" in page.headers) == secure
    form = {"username": "owner", "password": password()}
    form["csrfmiddlewaretoken"] = page.context["csrf_token"]
    assert client.post("/login/", form).url == "/"


def test_plain_http_through_the_proxy_goes_to_the_base_url(behind_https):
    client = Client(headers={"Host": "127.0.0.1", "X-Forwarded-Proto": "http"})
    response = client.post("/login/?next=/a")
    assert (response.status_code, response.url) == (308, f"{BASE_URL}/login/?next=/a")
    assert client.get("/healthz")["Content-Type"] == "application/json"
