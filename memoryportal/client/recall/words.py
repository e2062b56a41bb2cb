"""Reads a prompt: the files that it names, and the notes that its words bear on."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MOST_PROMPT_CHARS = 20_000
MOST_WORDS = 48
MOST_FILES = 200
LEAST_SHARE_OF_BEST = 0.4

_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t\r’“”‘—–…›、。，：；！？（）"
_FOLDED = {
    **dict.fromkeys([*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x64B, 0x660), 0x640]),
    **dict.fromkeys(map(ord, _PUNCTUATION), " "),
    ord("ı"): "i",
}
_BETWEEN_FILES = dict.fromkeys(map(ord, "\"'`<>{}|;,=&"), " ")
_ENDINGS = ("ing", "ies", "ed", "es", "s", "e", "y")
_COMMON_WORDS = (
    "the and for are was but not you your our this that these those with from into have has had"
    " can could should would will does did what when where which who why how there their they"
    " them then than also just please about any all some its out get make let need want now one"
    " bir ile icin gibi ama veya daha cok her sey bunu sunu nasil neden lutfen olan olarak var"
)
_COMMON = frozenset(_COMMON_WORDS.split())


def fold(text: str) -> str:
    """Without case, accents or punctuation, and with a space before each word."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKD", text)
    return " " + text.casefold().translate(_FOLDED)


def bearing_on(prompt: str, notes: Sequence[str]) -> list[int]:
    """The places of the folded `notes` that share rare words with the prompt, the best first."""
    from math import log

    scores: dict[int, float] = {}
    for stems in list(dict.fromkeys(_terms(prompt[:MOST_PROMPT_CHARS])))[:MOST_WORDS]:
        for weight, stem in zip((1, 0.5), stems):
            if found := [place for place, note in enumerate(notes) if stem in note]:
                rarity = weight * log(1 + len(notes) / len(found))
                for place in found:
                    scores[place] = scores.get(place, 0) + rarity
                break
    least = LEAST_SHARE_OF_BEST * max(scores.values(), default=0)
    good = [(-score, len(notes[place]), place) for place, score in scores.items() if score >= least]
    return [place for _score, _length, place in sorted(good)]


def files_named(text: str) -> list[str]:
    """The words that look like paths, as they were written."""
    words = text[:MOST_PROMPT_CHARS].translate(_BETWEEN_FILES).split()
    names = (word.lstrip("@(").partition(":")[0].rstrip(".!?)") for word in words)
    paths = (name for name in names if "/" in name or name.partition(".")[2][:1].isalpha())
    return list(dict.fromkeys(paths))[:MOST_FILES]


def _terms(prompt: str) -> Iterator[tuple[str, ...]]:
    """For each word its stem, and a shorter one in case a long suffix hides it, as in Turkish."""
    for word in fold(prompt).split():
        if any("\u3040" <= character <= "\u9fff" for character in word):
            # These scripts put no space between words.
            yield from ((word[start : start + 2],) for start in range(max(len(word) - 1, 1)))
        elif len(word) > 2 and word not in _COMMON:
            ending = next((end for end in _ENDINGS if word[3:].endswith(end)), "")
            stem = " " + word.removesuffix(ending)[:6]
            yield (stem, stem[:5]) if len(word) > 6 else (stem,)
