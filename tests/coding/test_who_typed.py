"""What is read from the transcripts that the real clients write."""

import pytest

from memoryportal.client.transcripts.formats import read_transcript
from tests.client.lines import HUMAN, PRIVATE, RULE
from tests.client.recorder import Recorder
from tests.coding.front_ends import codex_editor, stream_to_claude
from tests.support.portal import wait_until


def paths(laptop):
    patterns = (".claude/projects/*/*.jsonl", ".codex/sessions/*/*/*/*.jsonl")
    return [path for pattern in patterns for path in laptop.home.glob(pattern)]


def typed(laptop):
    """The messages of each session, none of which may be unreadable."""
    transcripts = [read_transcript(path) for path in paths(laptop)]
    assert not any(transcript.unreadable for transcript in transcripts)
    return sorted([message.text for message in transcript.messages] for transcript in transcripts)


@pytest.mark.parametrize(
    ("entrypoint", "fields"), [("claude-vscode", {}), ("sdk-ts", {"origin": HUMAN})]
)
def test_what_is_typed_in_a_claude_code_front_end_is_sent(claude, laptop, entrypoint, fields):
    with Recorder() as portal:
        laptop.install(portal, "--client", "claude", "--tier", "full", "--send-messages")
        stream_to_claude(claude, entrypoint, (RULE, fields))
        wait_until(lambda: portal.bodies("messages"), "the session is sent")
    assert [message["text"] for message in portal.bodies("messages")[0]["messages"]] == [RULE]


def test_a_script_is_not_a_person(client, laptop):
    client.ask(PRIVATE)
    assert typed(laptop) == [[]]


def test_a_program_on_claude_codes_sdk_is_not_a_person(claude, laptop):
    stream_to_claude(claude, "sdk-py", (PRIVATE, {}))
    assert typed(laptop) == [[]]


def test_a_script_that_an_editors_agent_runs_is_not_a_person(claude, laptop):
    script = claude.shell(f"'{claude.program()}' -p {PRIVATE} </dev/null")
    stream_to_claude(claude, "claude-vscode", (RULE, {}), steps=[script])
    assert typed(laptop) == [[], [RULE]]


def test_a_script_that_resumes_a_persons_codex_thread_is_not_that_person(codex, laptop):
    with codex_editor(codex) as editor:
        editor.type(thread := editor.thread("start"), RULE)
    codex.run(["exec", "resume", thread, PRIVATE], [])
    assert typed(laptop) == [[RULE]]


def test_a_person_who_resumes_a_scripts_codex_thread_is_heard(codex, laptop):
    codex.ask(PRIVATE)
    [rollout] = paths(laptop)
    with codex_editor(codex) as editor:
        editor.type(editor.thread("resume", threadId=rollout.stem[-36:]), RULE)
    assert typed(laptop) == [[RULE]]


def test_a_codex_fork_in_which_nothing_is_typed_counts_as_nothing(codex, laptop):
    with codex_editor(codex) as editor:
        editor.type(thread := editor.thread("start"), RULE)
        editor.thread("fork", threadId=thread)
    assert typed(laptop) == [[], [RULE]]


def test_a_claude_code_fork_in_which_nothing_is_typed_counts_as_nothing(claude, laptop):
    stream_to_claude(claude, "claude-vscode", (RULE, {}))
    with Recorder() as portal:
        laptop.install(portal, "--client", "claude", "--tier", "full", "--send-messages")
        stream_to_claude(claude, "claude-vscode", flags=["--continue", "--fork-session"])
        wait_until(lambda: "0 sent" in laptop.memoryctl("doctor").stdout, "the fork is dealt with")
    assert portal.bodies("messages") == []
