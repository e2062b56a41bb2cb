import io
import re

import pytest
from django.core.management import CommandError, call_command

from notes.models import Note, Status
from tests.support.cast import Api
from tests.support.made_up import password


@pytest.fixture
def command(db, monkeypatch):
    def run(line, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        output = io.StringIO()
        call_command(*line.split(), stdout=output)
        return output.getvalue()

    return run


def test_a_team_is_set_up_from_the_command_line(command, client):
    command("adduser first --workspace acme --admin --password-stdin", stdin=f"{password()}\n")
    for _ in range(2):
        command("addproject api --workspace acme")
    printed = command("addtoken first --workspace acme --person --label script")
    assert re.fullmatch(r"\S+\n", printed)
    note = Api(printed.strip()).submit("Ours", project="api")["note"]
    assert (note["pinned"], note["source"]["client"]) == (True, "script")
    assert client.login(username="first", password=password())


def test_there_is_no_default_password(command, django_user_model):
    assert "changepassword" in command("adduser first --workspace acme")
    assert not django_user_model.objects.get().has_usable_password()


def test_settings_are_shown_and_changed(cast, command):
    printed = command("configure --workspace team max_notes=5 require_confirmation=on")
    assert {"max_notes=5", "stale_after_days=90"} <= set(printed.split())
    assert (cast.workspace.max_notes, cast.workspace.require_confirmation) == (5, True)


def test_removing_a_user_ends_their_tokens(cast, command):
    agent = cast.agent
    command("removeuser owner --workspace team")
    assert agent.get("me").status_code == 401


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("addtoken owner --workspace nowhere", "There are: team"),
        ("addtoken nobody --workspace team", "no member"),
        ("addtoken owner --workspace team --integration", "Only an admin"),
        ("addproject 支払い --workspace team", "Latin"),
        ("adduser new --workspace a/b", "slug"),
        ("adduser a/b --workspace team", "username"),
        ("adduser new --workspace team --email nonsense", "email"),
        ("adduser new --workspace team --password-stdin", "no password"),
        ("removeuser admin --workspace team", "only admin"),
        ("configure --workspace team max_notes=many", "max_notes"),
        ("configure --workspace team max_notes=0", "max_notes"),
        ("configure --workspace team slug=x", "The settings are"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(
    cast, command, django_user_model, line, cause
):
    with pytest.raises(CommandError, match=cause):
        command(line)
    assert django_user_model.objects.count() == 2


def test_the_demo_shows_a_bit_of_everything_and_is_filled_once(command, client):
    secret = re.search(r"Password: (\S+)", command("demo"))[1]
    assert client.login(username="demo", password=secret)
    assert "1 conflict waits" in client.get("/w/demo/").text
    statuses = list(Note.objects.values_list("status", flat=True))
    assert set(statuses) == {Status.ACTIVE, Status.CONFLICTED, Status.STALE, Status.ARCHIVED}
    assert "nothing was changed" in command("demo")
    assert Note.objects.count() == len(statuses)
