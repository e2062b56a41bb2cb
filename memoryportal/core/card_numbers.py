"""Finds payment card numbers by their issuer's prefix and their check digit."""

import re

_NUMBER = re.compile(r"(?<![\w/.#=-])(?:\d{4}([ .-]?)\d{4,6}\1\d{4,5}(?:\1\d{4})?)(?![\w/-]|\.\d)")
# Visa, Mastercard, American Express, JCB, Discover, UnionPay and Troy.
_ISSUED = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245]|97)\d{14}|3[47]\d{13}")


def holds_card_number(text: str) -> bool:
    numbers = (re.sub(r"\D", "", found[0]) for found in _NUMBER.finditer(text))
    return any(
        _ISSUED.fullmatch(digits) and _adds_up(digits) and not _is_for_tests(digits, text)
        for digits in numbers
    )


def _adds_up(digits: str) -> bool:
    """Luhn's check."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in weighted) % 10 == 0


def _is_for_tests(digits: str, text: str) -> bool:
    """Payment providers publish numbers of a few repeated digits, which charge nobody."""
    return len(set(digits)) <= 4 and bool(re.search("test|sandbox", text, re.IGNORECASE))
