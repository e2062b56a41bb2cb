"""Turn text into the terms that search compares, in any language."""

import re
import unicodedata

import Stemmer

from memoryportal.core.unicode import normalized

# With the vowel marks of Hebrew and Arabic, which people mostly leave out, and Arabic's filler.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670]")
# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}
_UNDECOMPOSED = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")

# Thai, kana and Han: scripts that put no space between words.
_UNSPACED = "\u0e00-\u0e7f\u3005\u3041-\u30fa\u30fc\u3400-\u9fff"
# Indic vowel signs are marks, which \w leaves out.
_PART = rf"(?:[^\W_{_UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff])+(?:(?:\+\+|#)(?![a-z]))?"
_WORD = re.compile(rf"{_PART}(?:[-_./:@]{_PART})*")
_JOINER = re.compile("[-_./:@]")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")

_STEMMED_LANGUAGES = ("english", "turkish")


def fold(text: str) -> str:
    """Drop case and diacritics, so that İ, I, ı and i all compare equal."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", normalized("NFKD", text).casefold())
    plain = _UNDECOMPOSED.sub(lambda letter: _PLAIN_LETTERS[letter[0]], bare)
    return normalized("NFC", plain)


def terms(text: str) -> list[str]:
    """Split into folded terms: words, identifiers whole and by part, and character pairs."""
    folded = fold(text)
    found: list[str] = _WORD.findall(folded)
    for identifier in [word for word in found if not word.isalnum() and _JOINER.search(word)]:
        found.extend(_JOINER.split(identifier))
    for run in _UNSPACED_RUN.findall(folded):
        # The last character stands alone, so that every character begins some term.
        found.extend(run[start : start + 2] for start in range(len(run)))
    return found


def is_unspaced(term: str) -> bool:
    return _UNSPACED_RUN.match(term) is not None


def stems(text: str) -> dict[str, set[str]]:
    """Map each folded word to its stems.

    Stemming comes before folding because Turkish suffixes are recognised by their vowels.
    """
    # A stemmer is not thread-safe, and its cache would keep words of deleted notes.
    stemmers = [Stemmer.Stemmer(language, 0) for language in _STEMMED_LANGUAGES]
    lowered = unicodedata.normalize("NFC", text).replace("İ", "i").lower()
    return {
        fold(word): {fold(stemmer.stemWord(word)) for stemmer in stemmers}
        for word in re.findall(r"[^\W\d_]+", lowered)
    }
