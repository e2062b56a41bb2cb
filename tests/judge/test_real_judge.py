from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from memoryportal.judge.filer import INBOX, TOPIC_KEYS
from memoryportal.judge.ranking import Index
from memoryportal.judge.verdicts import Filing, Known, Relation, TopicProfile

pytestmark = pytest.mark.model

PINS = [
    "Use pnpm, never npm",
    "Production DB uses port 5432",
    "Dağıtım salı yapılır",
    "Invoices are due within 30 days",
    "Use C++ style",
]
NO_NOTES = np.array([], dtype=np.float32)
DEFAULTS = [TopicProfile((key,), key, "", NO_NOTES) for key in TOPIC_KEYS if key != INBOX]
SERVER_NOTE = "The staging server runs Ubuntu 24.04 behind nginx."


@pytest.fixture
def know(judge):
    return lambda text: Known(text, judge.embedder.embed([text])[0])


@pytest.fixture
def compare(judge, know):
    def relations(text, others=PINS, **options):
        found = judge.compare(know(text), [know(other) for other in others], **options)
        return {others[finding.position]: finding.relation for finding in found}

    return relations


@pytest.mark.parametrize("thorough", [True, False])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use npm, never pnpm", {PINS[0]: Relation.CONFLICT}),
        ("Faturaların vadesi 90 gündür", {PINS[3]: Relation.CONFLICT}),
        ("Invoices must be paid within thirty days", {PINS[3]: Relation.DUPLICATE}),
        ("Staging DB uses port 5433", {}),
        ("Invoices are due within 30 days. Late ones are charged 2% interest.", {}),
        ("The kitchen is on the second floor", {}),
    ],
)
def test_a_note_among_pins(compare, text, expected, thorough):
    assert compare(text, thorough=thorough) == expected


def test_two_languages_with_similar_names_are_no_duplicates(compare):
    assert Relation.DUPLICATE not in compare("Use C# style").values()
    assert Relation.DUPLICATE not in compare("Use C++ style", ["Use C# style"]).values()


def test_a_new_pin_finds_every_note_that_contradicts_it(compare):
    opposed = ["Use npm, never pnpm", "Always install packages with npm"]
    found = compare(PINS[0], [*PINS[1:], *opposed], note_is_pinned=True)
    assert found == dict.fromkeys(opposed, Relation.CONFLICT)


def test_the_longest_notes_can_be_compared(compare):
    assert set(compare("龘🦀" * 250, ["ğ€" * 250])) <= {"ğ€" * 250}


def test_a_note_gets_its_topic_and_kind(judge, know):
    environment = TOPIC_KEYS.index("environment")
    assert judge.file(know(SERVER_NOTE), DEFAULTS) == Filing(environment, "fact")


def test_a_note_that_fits_nowhere_stays_in_the_inbox(judge, know):
    assert judge.file(know("Penguins huddle to keep warm."), DEFAULTS).topic is None


def test_a_merged_topic_takes_over_and_a_deleted_one_leaves_the_inbox(judge, know):
    merged = TopicProfile(("code", "environment"), "Engineering", "", NO_NOTES)
    assert judge.file(know(SERVER_NOTE), [DEFAULTS[0], merged]).topic == 1
    assert judge.file(know(SERVER_NOTE), [DEFAULTS[0]]).topic is None


@pytest.mark.parametrize("note_count", [0, 3])
def test_a_teams_own_topic_attracts_its_notes_only(judge, know, note_count):
    notes = [
        "Beehives are inspected every ten days in spring.",
        "Honey is harvested at the end of July.",
        "Wear a veil when opening a hive.",
    ]
    vectors = judge.embedder.embed(notes[:note_count])
    topics = [TopicProfile((), "Beekeeping", "Our hives, bees and honey.", vectors), *DEFAULTS]
    assert judge.file(know("Feed the bees sugar syrup before winter."), topics).topic == 0
    assert judge.file(know(SERVER_NOTE), topics).topic != 0


@pytest.mark.parametrize(
    ("query", "position"),
    [("payment deadline", 3), ("fatura ödeme süresi", 3), ("DAĞITIM", 2), ("5432", 1)],
)
def test_search_finds_meaning_across_languages(judge, know, query, position):
    index = Index(PINS, list(judge.embedder.embed(PINS)))
    assert index.search(query, know(query).vector)[0] == position


def test_vectors_do_not_depend_on_batch_or_thread(judge):
    together = judge.embedder.embed(PINS)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: judge.embedder.embed([text]), PINS)))
    assert together.dtype == np.float32
    np.testing.assert_allclose(together, alone, atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)
