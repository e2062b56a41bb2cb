import re
import unicodedata
from typing import Literal

_PIECES = re.compile(r".{1,100}\W{0,30}", re.S)


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """In pieces, since Python sorts a run of combining marks in quadratic time."""
    if len(text) <= 2_000 or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECES.findall(text))
