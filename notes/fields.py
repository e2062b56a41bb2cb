"""Cleans what a writer sends, for new notes and edits alike."""

from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.text import clean_name, clean_text
from memoryportal.judge.words import fold
from notes.models import Kind, Note, NoteResource, Source
from topics.models import NAME_LIMIT


def text(value: str) -> str:
    return clean_text(value, field="text", limit=Note.TEXT_LIMIT, required=True)


def rationale(value: str) -> str:
    return clean_text(value, field="rationale", limit=Note.RATIONALE_LIMIT)


def quote(value: str) -> str:
    return clean_text(value, field="quote", limit=Source.QUOTE_LIMIT)


def place(value: str) -> str:
    return clean_text(value, field="source", limit=Source.PLACE_LIMIT, is_id=True)


def topic_name(value: str) -> str:
    return clean_name(value, field="topic", limit=NAME_LIMIT, required=False)


def resource_key(value: str) -> str:
    return clean_text(
        value, field="resource", limit=NoteResource.KEY_LIMIT, required=True, is_id=True
    )


def kind(value: str) -> Kind | None:
    """Understands a kind in either language and any case. Blank means that none was stated."""
    if not (name := fold(value.strip())):
        return None
    if name not in _kinds_by_name():
        raise Invalid(_("kind must be one of: %(kinds)s.") % {"kinds": ", ".join(Kind.values)})
    return _kinds_by_name()[name]


@cache
def _kinds_by_name() -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for language, _label in settings.LANGUAGES:
        with translation.override(language):
            kinds |= {fold(str(kind.label)): kind for kind in Kind}
    return kinds
