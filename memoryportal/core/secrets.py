"""Finds keys and tokens by their shape. Passwords have none: see `passwords`."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from detect_secrets.plugins.aws import AWSKeyDetector
from detect_secrets.plugins.azure_storage_key import AzureStorageKeyDetector
from detect_secrets.plugins.discord import DiscordBotTokenDetector
from detect_secrets.plugins.github_token import GitHubTokenDetector
from detect_secrets.plugins.gitlab_token import GitLabTokenDetector
from detect_secrets.plugins.jwt import JwtTokenDetector
from detect_secrets.plugins.mailchimp import MailchimpDetector
from detect_secrets.plugins.openai import OpenAIDetector
from detect_secrets.plugins.private_key import PrivateKeyDetector
from detect_secrets.plugins.pypi_token import PypiTokenDetector
from detect_secrets.plugins.sendgrid import SendGridDetector
from detect_secrets.plugins.slack import SlackDetector
from detect_secrets.plugins.square_oauth import SquareOAuthDetector
from detect_secrets.plugins.stripe import StripeDetector
from detect_secrets.plugins.telegram_token import TelegramBotTokenDetector
from detect_secrets.plugins.twilio import TwilioKeyDetector

from memoryportal.core.card_numbers import holds_card_number
from memoryportal.core.passwords import states_credential
from memoryportal.core.unicode import normalized

TOKEN_PREFIX = "mpt_"
# Characters. The overlap holds a password with the words that give it away.
WINDOW, OVERLAP, LONGEST_WORD = 2_000, 400, 300

# Called one by one: the library's own scan flags harmless prose, obeys allow-list comments in
# the text, and is not thread-safe.
_DETECTORS = [
    AWSKeyDetector(),
    AzureStorageKeyDetector(),
    DiscordBotTokenDetector(),
    GitHubTokenDetector(),
    GitLabTokenDetector(),
    JwtTokenDetector(),
    MailchimpDetector(),
    OpenAIDetector(),
    PrivateKeyDetector(),
    PypiTokenDetector(),
    SendGridDetector(),
    SlackDetector(),
    SquareOAuthDetector(),
    StripeDetector(),
    TelegramBotTokenDetector(),
    TwilioKeyDetector(),
]

_OTHER_VENDORS = re.compile(
    rf"""
      {TOKEN_PREFIX}[A-Za-z0-9]{{20,}}
    | (?<![A-Za-z0-9]) (?:
          sk-(?:ant|proj|or|svcacct)-[\w-]{{20,}}
        | (?:sk-|xai-|pplx-|hf_|gsk_|npm_|whsec_|dop_v1_|shpat_|[sr]k_test_)[A-Za-z0-9]{{20,}}
        | (?:AIza|ya29\.|GOCSPX-|github_pat_)[\w-]{{20,}}
      )
    | discord(?:app)?\.com/api/webhooks/\d+/[\w-]{{20,}}
    | Authorization:\s*Basic\s+[A-Za-z0-9+/]{{8,}}
    | BEGIN[ A-Z]*PRIVATE[ ]KEY
    """,
    re.VERBOSE | re.ASCII,
)
_LONG_RUN = re.compile(r"[A-Za-z0-9+/_-]{24,}")
# Document links, checksums and these ids are random too, and open nothing by themselves.
_PUBLIC_IDS = re.compile(
    r"""https?://[^\s?\#]+ | (?<![a-z0-9-])[a-z0-9-]++\.[a-z]{2,}+/[^\s?\#]+ | \b(?i:sha)\d+[-:]\S+
    | \b(?:price|prod|cus|sub|acct|pi|asst|thread|msg|req|pk_live|pk_test)_\w+
    | \b[0-7][0-9A-HJKMNP-TV-Z]{25}\b""",
    re.VERBOSE,
)
_NAME_PIECE = re.compile(
    r"[vV]?\d*(?:T\d+)?|[0-9a-f]{7,12}"
    r"|(?=.*[a-z]{3})(?:[A-Z]{0,2}[a-z]{2,}+\d{0,3}+|[A-Z]\d|To|Of|In|On|By|Id)++"
)
_WORD = re.compile(r"[A-Z]?[a-z]{3,}")


def holds_secret(text: str, *, is_id: bool = False) -> bool:
    """Another tool's id may look random, so there only a known shape or a stated value counts."""
    if not text:
        return False
    # Full-width forms and invisible characters must not hide one.
    text = normalized("NFKC", text)
    if not text.isascii():
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return any(_shows_secret(window, is_id=is_id) for window in _windows(text))


def _windows(text: str) -> Iterator[str]:
    """Some patterns, the library's too, are quadratic. In windows of one size, all are linear."""
    start = 0
    while len(text) - start > WINDOW:
        end = _word_start(text, start + WINDOW)
        yield text[start:end]
        start = _word_start(text, end - OVERLAP)
    yield text[start:]


def _word_start(text: str, place: int) -> int:
    """Half an address or hash would look like a key."""
    gaps = (text.rfind(gap, place - LONGEST_WORD, place) for gap in " \n")
    return max(gaps) + 1 or place


def _shows_secret(text: str, *, is_id: bool) -> bool:
    return (
        bool(_OTHER_VENDORS.search(text))
        or any(any(detector.analyze_string(text)) for detector in _DETECTORS)
        or (not is_id and (_holds_random_run(text) or holds_card_number(text)))
        or states_credential(text)
    )


def _holds_random_run(text: str) -> bool:
    if not _LONG_RUN.search(text):
        return False
    return any(map(_looks_random, _LONG_RUN.findall(_PUBLIC_IDS.sub(" ", text))))


def _looks_random(run: str) -> bool:
    """Names and paths are made of words; keys jump between capitals, small letters and digits."""
    characters = "".join(filter(str.isalnum, run))
    if len(characters) < 22 or not re.search("[g-zG-Z]", characters):
        return False  # too short, or a commit hash or UUID
    pieces = re.split("[/_+-]", run)
    if all(map(_NAME_PIECE.fullmatch, pieces)):
        return False  # such as a migration's name
    if len(characters) / len(pieces) < 7:
        return False
    jumps = sum(
        (a.isdigit(), a.isupper()) != (b.isdigit(), b.isupper()) for a, b in pairwise(characters)
    )
    in_words = sum(map(len, _WORD.findall(run))) / len(characters)
    if characters.islower() or characters.isupper():
        return len(pieces) == 1 and jumps / len(characters) > 0.2
    return jumps / len(characters) > 0.33 and in_words < 0.62
