import pytest

from tests.support.cast import refusal, run_jobs

DEPLOY, LIGHT = "Dağıtım salı yapılır", "İzmir ofisinde ışık yok"


@pytest.mark.parametrize(
    ("query", "text"),
    [
        *((query, DEPLOY) for query in ("dağıtımlar", "DAĞITIM", "dagitim")),
        *((query, LIGHT) for query in ("İzmir", "izmir", "IŞIK", "ofis")),
        ("invoices", "Send each invoice as PDF"),
        ("C#", "Use C# style"),
    ],
)
def test_words_are_found_whatever_their_case_diacritics_or_suffix(cast, query, text):
    for note in (DEPLOY, LIGHT, "Send each invoice as PDF", "Use C# style", "Use C++ style"):
        cast.agent.add(note)
    assert cast.agent.texts(q=query) == [text]


def test_a_search_returns_active_notes_unless_asked(cast):
    cast.agent.delete(f"notes/{cast.agent.add('Old walrus')}")
    cast.agent.add("New walrus")
    assert cast.agent.texts(q="walrus") == ["New walrus"]
    assert cast.agent.texts(q="walrus", status="archived") == ["Old walrus"]
    assert len(cast.agent.texts(q="walrus", status="all")) == 2


@pytest.mark.parametrize("query", [{}, {"q": "walrus"}])
@pytest.mark.parametrize(
    "narrowing", [{"kind": "Ders"}, {"topic": "kod"}, {"scope": "project"}, {"project": "api"}]
)
def test_filters_narrow_lists_and_searches(cast, query, narrowing):
    cast.agent.add("Wanted walrus", kind="lesson", topic="Code", project="api")
    cast.agent.add("Other walrus", kind="fact")
    assert cast.agent.texts(**query, **narrowing) == ["Wanted walrus"]


@pytest.mark.parametrize("name", ["status", "kind", "topic", "scope", "project", "limit", "run"])
def test_a_filter_that_makes_no_sense_is_refused_by_name(cast, name):
    response = cast.agent.get("notes", **{name: "nonsense"})
    assert refusal(response) == (400, "invalid")
    assert name in response.json()["error"]["message"]


def test_lists_come_in_pages(cast):
    for text in "abc":
        cast.agent.add(text)
    first = cast.agent.get("notes/", limit=2).json()
    second = cast.agent.client.get(first["next"]).json()
    assert (first["count"], second["next"]) == (3, None)
    assert [note["text"] for note in first["results"] + second["results"]] == ["c", "b", "a"]


def test_an_arabic_word_is_found_without_its_vowel_marks(cast):
    cast.agent.add("نُرْسِلُ الفَاتُورَةَ شهريا")
    assert len(cast.agent.texts(q="الفاتورة")) == 1


def test_a_hash_and_a_number_find_that_note_unless_it_is_hidden(cast):
    shared, hidden = cast.agent.add("Use pnpm"), cast.admin.agent.add("Mine", scope="personal")
    assert cast.agent.texts(q=f"#{shared}") == ["Use pnpm"]
    assert cast.agent.texts(q=f"#{hidden}") == []


@pytest.mark.model
def test_nonsense_finds_nothing_and_a_word_of_like_meaning_still_does(cast, real_models):
    for text in ("Use pnpm", "Dogs are welcome in the office", "Ship on Mondays", "Run ruff"):
        cast.agent.add(text, kind="fact", topic="Code")
    run_jobs()
    for query in ("asdfghjkl", "zxqv wkpt", "qwrtp", "zzzzqqq", "blorp snarf"):
        assert cast.agent.texts(q=query) == []
    assert cast.agent.texts(q="pets")[0] == "Dogs are welcome in the office"
