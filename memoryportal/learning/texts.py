"""What is stored of the text and the ids that a client hands in."""

from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Refusal, TooLong
from memoryportal.core.text import clean_text, digest, without_secrets
from memoryportal.learning.models import LABEL_LIMIT
from notes.recall.lines import without_recalled

MESSAGE_LIMIT = limits.MESSAGE


def require_length(text: str) -> None:
    if len(text) > MESSAGE_LIMIT:
        raise TooLong(
            _("A message has %(length)d characters; the limit is %(limit)d. Leave pasted text out.")
            % {"length": len(text), "limit": MESSAGE_LIMIT}
        )


def own_words(text: str) -> str:
    """Without secrets, and without memory's own text sent back."""
    return without_secrets(without_recalled(text))


def label(client_id: str) -> str:
    """A client's id for something as it is, or a digest if it cannot be shown in a source."""
    try:
        return clean_text(client_id, field="id", limit=LABEL_LIMIT, is_id=True)
    except Refusal:
        return digest(client_id)[:16]
