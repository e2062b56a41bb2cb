"""Reads the text files that a person hands to a command."""

from __future__ import annotations

import json

from memoryportal.client.errors import Problem


def decode(content: bytes, encoding: str | None = None) -> str:
    """UTF-8, -16 and -32 show what they are. Any other `encoding` has to be named."""
    for candidate in filter(None, (json.detect_encoding(content), encoding)):
        try:
            return content.decode(candidate)
        except UnicodeError:
            continue
        except LookupError:
            raise Problem("--encoding names no known encoding. Try windows-1254.") from None
    raise Problem(
        "It is not UTF-8 or UTF-16. Save it as UTF-8, or name its encoding,"
        " such as --encoding windows-1254."
    )
