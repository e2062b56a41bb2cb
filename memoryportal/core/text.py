import hashlib
import re
import unicodedata

from django.utils.text import slugify
from django.utils.translation import gettext as _

from memoryportal.core.errors import HoldsSecret, Invalid, TooLong
from memoryportal.core.secrets import holds_secret
from memoryportal.core.unicode import normalized

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_KEY_BLOCK = re.compile(
    r"-{0,9}BEGIN[ A-Z]{0,30}PRIVATE KEY.*?(?:END[ A-Z]{0,30}PRIVATE KEY[ A-Z]*-*\s*|\Z)", re.S
)
# A line that ends in a colon goes on in the next.
_SENTENCE = re.compile(r".+?(?:[.?]\s+|。|(?<![:=\s])\s*\n|\Z)", re.S)


def clean_text(
    value: str, *, field: str, limit: int, required: bool = False, is_id: bool = False
) -> str:
    """Return `value` as it is stored, or refuse it. Every stored text passes through here."""
    text = value.strip()
    # No character is composed of more than four, so the rest of a long text needs no look.
    if len(text) <= 4 * limit:
        if _UNSTORABLE.search(value):
            raise Invalid(
                _("%(field)s holds NUL, a control character or a lone surrogate. Send plain text.")
                % {"field": field},
                field=field,
                for_people=_("This holds an invisible character that cannot be stored. Retype it."),
            )
        text = normalized("NFC", text.replace("\r\n", "\n"))
    if len(text) > limit:
        sizes = {"field": field, "length": len(text), "limit": limit}
        raise TooLong(
            _("%(field)s has %(length)d characters; the limit is %(limit)d. Shorten or split it.")
            % sizes,
            field=field,
            for_people=_("This has %(length)d characters; the limit is %(limit)d.") % sizes,
        )
    if required and not any(unicodedata.category(char)[0] not in "CZ" for char in text):
        raise Invalid(
            _("%(field)s is empty.") % {"field": field},
            field=field,
            for_people=_("Write something here."),
        )
    if holds_secret(text, is_id=is_id):
        raise HoldsSecret(
            _("%(field)s seems to hold a password, key or token. Say where it is kept instead.")
            % {"field": field},
            field=field,
            for_people=_("This seems to hold a password, key or token. Say where it is kept."),
        )
    return text


def clean_name(value: str, *, field: str, limit: int, required: bool = True) -> str:
    """Like `clean_text`, on one line."""
    return " ".join(clean_text(value, field=field, limit=limit, required=required).split())


def slug_of(name: str) -> str:
    """Empty if the name has no Latin letter or digit."""
    return slugify(name.replace("ı", "i"))[:50].strip("-")


def mended(value: str) -> str:
    """With a space for each control character, and for half an emoji."""
    return _UNSTORABLE.sub(" ", value)


def without_secrets(value: str) -> str:
    """For text that cannot be refused: the sentences that hold a secret are left out."""
    text = normalized("NFC", mended(value)).strip()
    if not holds_secret(text):
        return text
    sentences = _SENTENCE.findall(_KEY_BLOCK.sub("", text))
    rest = "".join(sentence for sentence in sentences if not holds_secret(sentence)).strip()
    # A secret that spans sentences takes all of the text with it.
    return "" if holds_secret(rest) else rest


def digest(*parts: object) -> str:
    """Stands in for values that need to be recognised but not kept."""
    return hashlib.sha256("\x00".join(map(str, parts)).encode(errors="replace")).hexdigest()
