import pytest

from memoryportal.core.errors import Forbidden
from memoryportal.learning import consent
from memoryportal.learning.models import Message
from memoryportal.workspaces.actor import Actor
from notes.deletion import delete_permanently
from tests.support.cast import refusal
from tests.support.made_up import made_up, password
from tests.support.tables import tables_holding

PROFILE = "/w/team/profile/"


def send(api, *texts, channel="coding", thread="t"):
    messages = [{"id": number, "text": text} for number, text in enumerate(texts)]
    return api.post("messages", channel=channel, thread=thread, messages=messages, final=True)


def stored():
    return list(Message.objects.values_list("text", flat=True))


def switch(person, value):
    person.browser.post(PROFILE, {"learn_from_coding": value})


def test_the_switch_is_off_at_first_and_belongs_to_the_person(cast):
    laptop, desktop = cast.owner.api("agent"), cast.owner.api("agent")
    assert refusal(send(laptop, "Early")) == (403, "consent_off")
    assert send(laptop, "A chat needs no switch", channel="chat").status_code == 202
    switch(cast.owner, "on")
    assert send(desktop, "Typed").status_code == 202
    assert cast.owner.api("agent").get("me").json()["learn_from_coding"]
    assert refusal(send(cast.teammate.agent, "Theirs")) == (403, "consent_off")
    switch(cast.owner, "off")
    assert {send(api, "Late").status_code for api in (laptop, desktop)} == {403}
    assert stored() == ["A chat needs no switch"]


def test_no_agent_turns_the_switch(cast):
    with pytest.raises(Forbidden):
        consent.set_switch(Actor(cast.owner.member, "agent"), on=True)


def test_a_message_sent_again_or_from_a_fork_counts_once(cast):
    switch(cast.owner, "on")
    assert send(cast.agent, "One").json() == {"accepted": 1}
    assert send(cast.agent, "One", "Two", thread="fork").json() == {"accepted": 1}
    for thread in ("a", "b", "b"):
        send(cast.agent, "Hello", channel="chat", thread=thread)
    assert stored() == ["One", "Two", "Hello", "Hello"]


def test_three_empty_sessions_in_a_row_warn_and_a_read_message_clears_it(cast):
    def warned():
        return "could read no message" in cast.owner.browser.get(PROFILE).text

    switch(cast.owner, "on")
    for thread in ("a", "b", "b"):
        send(cast.agent, thread=thread)
    assert not warned()
    send(cast.agent, thread="c")
    assert warned()
    send(cast.agent, "Read at last", thread="d")
    assert not warned()


@pytest.mark.parametrize(
    "secret",
    [
        f"The password is {password()}.",
        f"şifre:\n{password()}",
        "gh" + "p_" + made_up(36),
        "-----BEGIN "
        + f"PRIVATE KEY-----\n{made_up(64)}\n{made_up(12)}\n-----END "
        + "PRIVATE KEY-----",
    ],
    ids=["prose", "two lines", "token", "key block"],
)
def test_a_secret_is_stored_nowhere_and_the_rest_is_kept(cast, secret):
    send(cast.agent, f"Always use pnpm.\n{secret}\nAnd never npm.", channel="chat")
    assert stored() == ["Always use pnpm.\nAnd never npm."]
    assert tables_holding(password()) == []


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        ({"channel": "fax"}, "invalid", "channel"),
        ({"thread": ""}, "invalid", "thread"),
        ({"project": "nowhere"}, "invalid", "project"),
        ({"messages": "text"}, "invalid", "messages"),
        ({"messages": ["text"]}, "invalid", "JSON object"),
        ({"messages": [{"text": "no id"}]}, "invalid", "id"),
        ({"messages": [{"id": "1", "text": "x" * 20_001}]}, "too_long", "20000"),
        ({"messages": [{"id": "1", "text": "x"}] * 201}, "too_long", "200"),
    ],
)
def test_bad_messages_are_refused_whole(cast, change, code, cause):
    body = {"channel": "chat", "thread": "t", "messages": [{"id": "1", "text": "Fine"}]} | change
    response = cast.agent.post("messages", **body)
    assert refusal(response) == (400, code)
    assert cause in response.json()["error"]["message"]
    assert stored() == []


def test_permanent_deletion_reaches_waiting_messages(cast):
    send(cast.agent, "By the way, codename is bluefinch", "Unrelated", channel="chat")
    delete_permanently(cast.admin.actor, cast.agent.add("Codename is bluefinch."))
    assert stored() == ["By the way, …", "Unrelated"]
