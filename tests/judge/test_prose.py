import pytest

from memoryportal.judge import prose


@pytest.mark.parametrize(
    ("message", "read"),
    [
        ("```py\n# Always use tabs\n```", ""),
        ("Fix this:\n```\n# Always use tabs", "Fix this: ¶ […]"),
        ("> Never reply.\n> Ever.\nWhat now?", "[…] ¶ What now?"),
        ("2026-01-05 10:00:01 INFO always retry\nERROR never again", ""),
        ("Rules:\n    - no tabs\n        at main (app.js:3)", "Rules: ¶ - no tabs ¶ […]"),
        ("Use `uv`,\r\n\r\nnot  pip", "Use `uv`, ¶ not pip"),
    ],
)
def test_pasted_parts_are_left_out(message, read):
    assert prose.typed(message) == read


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("keep it short,", "Keep it short."),
        ("imzayı sona koy", "İmzayı sona koy."),
        ("i have two dogs", "I have two dogs."),
        ("iOS builds run nightly", "iOS builds run nightly."),
        ("main.py stays small", "main.py stays small."),
        ("敬語を使ってください", "敬語を使ってください。"),
    ],
)
def test_words_become_a_sentence(words, sentence):
    assert prose.as_sentence(words) == sentence


@pytest.mark.parametrize(
    "text", ["One sentence. " * 99 + "End.", "x" * 999, "一句话。" * 300], ids=len
)
def test_passages_lose_nothing_and_none_is_too_long(text):
    found = prose.passages(text, 100)
    assert "".join(found).replace(" ", "") == text.replace(" ", "") and max(map(len, found)) <= 100
