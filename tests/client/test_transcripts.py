import gzip

import pytest

from memoryportal.client.transcripts.formats import read_transcript
from tests.client import lines
from tests.client.lines import RULE, meta, queued, said, user


@pytest.fixture
def read(tmp_path):
    return lambda *records, name="a.jsonl": read_transcript(lines.write(tmp_path / name, records))


def texts(transcript):
    return [message.text for message in transcript.messages]


def ids(transcript):
    return [message.id for message in transcript.messages]


@pytest.mark.parametrize("case", lines.CLAUDE_TYPED)
def test_claude_code_yields_only_the_typed_words_of(case, read):
    assert texts(read(lines.CLAUDE_TYPED[case])) == [RULE]


@pytest.mark.parametrize("case", lines.CLAUDE_NOT_TYPED)
def test_claude_code_yields_nothing_of(case, read):
    assert texts(read(lines.CLAUDE_NOT_TYPED[case], user(RULE))) == [RULE]


@pytest.mark.parametrize("case", lines.CODEX_TYPED)
def test_codex_yields_only_the_typed_words_of(case, read):
    assert texts(read(meta(), lines.CODEX_TYPED[case])) == [RULE]


@pytest.mark.parametrize("case", lines.CODEX_NOT_TYPED)
def test_codex_yields_nothing_of(case, read):
    assert texts(read(meta(), lines.CODEX_NOT_TYPED[case], said(RULE))) == [RULE]


@pytest.mark.parametrize("words", ["Şifreyi yazma 🙂", "<div> needs a role", "Use ```a``` here"])
def test_typed_text_arrives_unchanged(words, read):
    assert texts(read(user(words))) == texts(read(meta(), said(words))) == [words]


def test_a_message_that_is_written_twice_counts_once(read):
    assert texts(read(queued(RULE), user(RULE))) == [RULE]
    assert texts(read(meta(), said(RULE), lines.CODEX_TYPED["the newer event"])) == [RULE]


def test_a_claude_code_fork_keeps_the_ids_and_another_session_does_not(read):
    copied = [user(RULE), queued("Never force-push.") | {"timestamp": "2026-01-01T10:00:00.5Z"}]
    parent = read(*copied)
    assert ids(read(*(line | {"sessionId": "fork"} for line in copied))) == ids(parent)
    assert ids(read(user(RULE)))[0] not in ids(parent)
    assert parent.messages[1].typed_at == 1767261600.5


def test_a_codex_fork_of_a_fork_keeps_the_ids_and_another_session_does_not(read):
    def thread(name, **fields):
        path = f"sessions/2026/01/02/rollout-now-{name}.jsonl"
        return ids(read(meta(id=name, **fields), said(RULE), name=path))

    first = thread("a")
    assert thread("b", forked_from_id="a") == thread("c", forked_from_id="b") == first
    assert thread("d") != first


@pytest.mark.parametrize("fields", [{"source": {"subagent": "x"}}, {"originator": "codex_exec"}])
def test_a_codex_session_without_a_person_is_skipped_and_not_called_unreadable(fields, read):
    assert read(meta(**fields), said(RULE)) == ([], False)


@pytest.mark.parametrize("case", ["a slash command", "source sdk"])
def test_a_session_of_commands_or_a_script_is_not_called_unreadable(case, read):
    assert read(lines.CLAUDE_NOT_TYPED[case]) == ([], False)


@pytest.mark.parametrize(
    "record", [{"kind": "human", "words": RULE}, user(RULE, promptSource="new"), meta()]
)
def test_an_unknown_format_is_called_unreadable(record, read):
    assert read(record) == ([], True)


def test_a_fork_in_which_nothing_was_typed_counts_as_nothing(read):
    assert read(meta(forked_from_id="a"), lines.event(type="new-bookkeeping")) == ([], False)
    assert read(lines.CLAUDE_NOT_TYPED["a summary"]) == ([], False)


def test_a_codex_fork_with_a_reply_to_no_known_prompt_is_unreadable(read):
    assert read(meta(forked_from_id="a"), lines.response("assistant", "Done.")) == ([], True)


def test_a_codex_script_stays_one_where_turns_name_no_trigger(read):
    turn = lines.event(type="task_started", turn_attribution={"turn_trigger": None})
    assert read(meta(source="exec"), turn, said(RULE)) == ([], False)


def test_damaged_lines_are_skipped(tmp_path):
    path = lines.write(tmp_path / "a.jsonl", [user(RULE)])
    line = path.read_bytes().strip()
    damaged = [b'["user"]', b'{"user": "\xff"}', b'{"user":' + b"[" * 100_000, b"", line[:-9]]
    path.write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + line, *damaged]))
    assert texts(read_transcript(path)) == [RULE]


def test_a_gzipped_rollout_is_read(tmp_path):
    plain = lines.write(tmp_path / "a.jsonl", [meta(), said(RULE)])
    (packed := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert texts(read_transcript(packed)) == [RULE]
