"""Properties of the parsers that we wrote. For a long search: python -m tests.benchmarks.fuzzing"""

import re

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memoryportal.core.secrets import holds_secret
from memoryportal.core.text import without_secrets
from memoryportal.imports.items import Item
from memoryportal.vault import markup, note_file
from tests.support import parsers
from tests.support.effort import EFFORT, SEED
from tests.support.made_up import made_up

TEXTS = st.lists(st.sampled_from(parsers.PIECES) | st.text(max_size=4), max_size=60).map("".join)
OPENINGS = st.sampled_from(["", "- ", "1. ", "  - ", "> ", "Never:\n- ", "\n"])
KEY = "gh" + "p_" + made_up(36)


def searched(*strategies):
    usual = settings(max_examples=150 * EFFORT, database=None, deadline=None)
    return lambda test: seed(SEED)(usual(given(*strategies)(test)))


def shown(found):
    return [(each.line, each.section, each.text) for each in found if isinstance(each, Item)]


@searched(TEXTS, st.sampled_from([1, 1, 40]))
def test_any_markdown_gives_items_on_its_own_lines_whatever_its_line_ends(text, times):
    text = text.replace("\r", "").replace("\ufeff", "") * times
    found = parsers.markdown(text)
    assert all(1 <= (each.line or 1) <= text.count("\n") + 1 for each in found)
    assert shown(parsers.markdown("\ufeff" + text.replace("\n", "\r\n"))) == shown(found)


@searched(st.lists(st.tuples(OPENINGS, st.integers(1, 60), st.booleans()), min_size=1, max_size=12))
def test_no_sentence_of_an_instruction_file_is_lost_reordered_or_too_long(rows):
    text, numbers = "", iter(range(1_000))
    for opening, sentences, gap in rows:
        said = (f"Service n{next(numbers)} is watched." for _sentence in range(sentences))
        text += opening + " ".join(said) + "\n" * (1 + gap)
    items = [each.text for each in parsers.markdown(text) if isinstance(each, Item)]
    assert max(map(len, items)) <= 500
    assert list(dict.fromkeys(re.findall(r"n\d+", " ".join(items)))) == re.findall(r"n\d+", text)


@searched(TEXTS)
def test_any_file_is_read_as_a_note_or_refused_and_markup_keeps_the_lines(text):
    parsers.front_matter(f"---\n{text}\n---\n{text}")
    assert markup.without_markup(text).count("\n") == text.count("\n")


@searched(TEXTS, TEXTS)
def test_front_matter_gives_back_what_was_written_into_it(rationale, resource):
    written = note_file.NoteFile(
        text="Use pnpm", rationale=rationale.strip(), resources=(f"card:{resource}x",)
    )
    assert note_file.parse(note_file.render(written)) == written


@searched(TEXTS)
def test_a_transcript_gives_only_characters_that_were_typed_and_in_their_order(text):
    for message in parsers.transcripts(text):
        typed = iter(text)
        assert message.text and all(character in typed for character in message.text)


@searched(TEXTS, TEXTS, st.sampled_from([1, 30]))
def test_a_key_is_found_and_removed_whatever_stands_around_it(before, after, times):
    text = f"{before * times} {KEY} {after}"
    assert holds_secret(text)
    assert KEY not in (rest := without_secrets(text)) and not holds_secret(rest)
