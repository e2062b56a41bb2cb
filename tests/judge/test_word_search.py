import numpy as np
import pytest

from memoryportal.judge.ranking import Index, Vector
from memoryportal.judge.words import fold

NOTES = [
    "Dağıtım salı yapılır",
    "İzmir ofisinde ışık yok",
    "Use C# style",
    "Use C++ style",
    "ENG-12 ships in v2.3 with retry_count fixed",
    "ENG-120 is about the refund policy",
    "本番環境へのデプロイは火曜日に行う",
    "发票必须在月底之前提交",
    "Rotate each key after reviews",
    "बैठक सोमवार को होती है",
]


def search(query: str) -> list[int]:
    return Index(NOTES, [None] * len(NOTES)).search(query, None)


def unit(*values: float) -> Vector:
    vector = np.array(values, dtype=np.float32)
    return vector / np.float32(np.linalg.norm(vector))


def test_fold_drops_case_and_diacritics() -> None:
    assert fold("İIıi ŞĞÜÖÇ Straße Łódź Ｃ＃") == "iiii sguoc strasse lodz c#"


def test_fold_keeps_voiced_kana() -> None:
    assert fold("バス") != fold("ハス")


@pytest.mark.parametrize(
    ("query", "position"),
    [
        ("dağıtımlar", 0),
        ("DAĞITIM", 0),
        ("dagitim", 0),
        ("dagitimlarimiz", 0),
        ("da", 0),
        ("İzmir", 1),
        ("izmir", 1),
        ("IŞIK", 1),
        ("ofis", 1),
        ("C#", 2),
        ("c++", 3),
        ("v2.3", 4),
        ("retry_count", 4),
        ("count", 4),
        ("12", 4),
        ("policies", 5),
        ("refu", 5),
        ("デプロイ", 6),
        ("发票", 7),
        ("票", 7),
        ("keys", 8),
        ("review", 8),
        ("सोमवार", 9),
    ],
)
def test_a_word_finds_its_note_only(query: str, position: int) -> None:
    assert search(query) == [position]


def test_a_whole_identifier_beats_its_parts() -> None:
    assert search("ENG-12")[0] == 4
    assert search("eng") == [4, 5]


@pytest.mark.parametrize("query", ["", "  ", "?!", "xqzvk wplmj"])
def test_nonsense_finds_nothing(query: str) -> None:
    assert search(query) == []


def test_an_empty_index_finds_nothing() -> None:
    assert Index([], []).search("deploy", unit(1, 0)) == []
    assert Index([], []).nearest("deploy", unit(1, 0), 3) == []


def test_meaning_and_words_combine_when_some_vectors_are_missing() -> None:
    index = Index(["Ship on Tuesday", "Lunch", "Release notes"], [unit(1, 0), unit(0, 1), None])
    assert sorted(index.search("release", unit(1, 0.1))) == [0, 2]


def test_ties_keep_the_given_order() -> None:
    assert Index(["same"] * 40, [unit(1, 2)] * 40).search("same", unit(1, 2)) == list(range(40))


def test_nearest_has_no_threshold() -> None:
    assert Index(NOTES, [None] * len(NOTES)).nearest("izmir", None, 2) == [1, 0]
