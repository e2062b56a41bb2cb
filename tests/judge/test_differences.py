"""The guard on merges. The pairs in value_pairs.jsonl are model-written and model-labelled."""

from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memoryportal.judge.differences import Difference, between, differ_in_notation_only
from tests.benchmarks.common import read_rows
from tests.support.effort import EFFORT, SEED

PAIRS = read_rows(Path(__file__).with_name("value_pairs.jsonl"))
CLASHES = [
    ("The timeout is {}", "30 s", "30 ms"),
    ("Keep the freezer at {}", "-18 °C", "18 °C"),
    ("Lunch is capped at {}", "€12", "$12"),
    ("Uploads stop at {}", "10 MB", "10 Mb"),
    ("Call {} for the profile", "`getUserById`", "`getUsersByIds`"),
    ("The default branch is {}", "main", "master"),
    ("Queues run on {}", "rabbitmq", "kafka"),
    ("We support Python {}", "3.10", "3.1"),
    ("A change needs {} two reviews", "at least", "more than"),
    ("Commits {} be signed", "must", "may"),
    ("Run the {}", "linter before the tests", "tests before the linter"),
    ("Refunds take five {}", "days", "working days"),
    ("Contracts need Legal {} Finance", "and", "or"),
    ("The cluster has {}", "3 writers and 6 readers", "six writers and three readers"),
    ("Zaman aşımı {}", "30 saniyedir", "30 dakikadır"),
    ("Sürümler {} çıkar", "salı günü", "cuma günü"),
    ("Siparişte {} 1.500 TL harcanır", "en az", "en fazla"),
    ("Günlükler {}", "şifrelenir", "şifrelenmez"),
]
NOTATIONS = [
    ("The dock closes at {}", "17:00", "5 pm"),
    ("Links expire after {}", "60 minutes", "one hour"),
    ("The budget is {}", "$1,500", "1500 dollars"),
    ("Öğrencilere {} indirim yapılır", "%20", "yüzde yirmi"),
    ("Kasada {} tutulur", "10.000 TL", "on bin lira"),
]


@pytest.mark.parametrize(("frame", "one", "other"), CLASHES)
def test_another_value_is_a_clash(frame, one, other):
    texts = frame.format(one), frame.format(other)
    assert between(*texts) == between(*reversed(texts)) == Difference.CLASH


@pytest.mark.parametrize(("frame", "one", "other"), NOTATIONS)
def test_another_notation_is_no_difference(frame, one, other):
    texts = frame.format(one), frame.format(other)
    assert not between(*texts) and differ_in_notation_only(*texts)


def test_an_added_condition_is_a_doubt():
    assert between("Orders ship free", "Domestic orders ship free") == Difference.DOUBT


@pytest.mark.parametrize("same", [False, True])
def test_nine_in_ten_changes_are_seen_and_most_paraphrases_pass(same):
    right = [same != bool(between(r["first"], r["second"])) for r in PAIRS if r["same"] == same]
    assert sum(right) / len(right) >= (0.85 if same else 0.9)


WORDS = sorted({word for row in PAIRS for word in row["first"].split()})
SOUP = st.lists(st.sampled_from(WORDS) | st.text("0129.,:-%$`'k ²٣", max_size=6), max_size=12)


@seed(SEED)
@settings(max_examples=200 * EFFORT, database=None, deadline=None)
@given(SOUP, SOUP)
def test_any_two_texts_can_be_compared_and_a_text_equals_its_twin(one, other):
    text = " ".join(one)
    assert between(text, " ".join(other)) in Difference
    assert not between(f"So {text} ok", f"so {text} ok.")


@pytest.mark.parametrize(
    ("note", "clashes"),
    [
        ("Always install packages with npm, not pnpm.", True),
        ("We dropped pnpm, and every package now uses npm.", True),
        ("Use npm instead of pnpm.", True),
        ("Paketler için pnpm değil, npm kullanılır.", True),
        ("Never npm, always pnpm.", False),
        ("Paketler için npm değil, pnpm kullanılır.", False),
    ],
)
def test_a_choice_that_is_turned_round_clashes(note, clashes):
    assert (between("Use pnpm, never npm.", note) == Difference.CLASH) == clashes
