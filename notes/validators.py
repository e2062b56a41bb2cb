"""Cleans what a writer sends, for new notes and edits alike."""

from datetime import UTC, date, datetime, time
from functools import cache

from django.conf import settings
from django.utils import timezone, translation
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


def section(value: str) -> str:
    return clean_name(value, field="section", limit=Note.SECTION_LIMIT, required=False)


def moment(value: datetime | str | None) -> datetime | None:
    """A time without a zone is in UTC, and a day lasts until its last second."""
    try:
        if isinstance(value, str):
            value = _parse_moment(value.strip()) if value.strip() else None
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid(
            _("expires_at must be a day or a time, such as 2030-01-31 or 2030-01-31T18:00:00Z.")
        ) from None


def end(value: datetime | str | None) -> datetime | None:
    if (at := moment(value)) and at <= timezone.now():
        raise Invalid(
            _("expires_at is in the past. Give a later time, or none."),
            field="expires_at",
            for_people=_("The note's last day is over. Choose a later one, or none."),
        )
    return at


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
        raise Invalid(
            _("kind must be one of: %(kinds)s.") % {"kinds": ", ".join(Kind.values)},
            field="kind",
            for_people=_("Choose one of the kinds."),
        )
    return _kinds_by_name()[name]


def _parse_moment(text: str) -> datetime:
    if len(text) <= len("2030-01-31"):
        return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
    return datetime.fromisoformat(text.upper())


@cache
def _kinds_by_name() -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for language, _label in settings.LANGUAGES:
        with translation.override(language):
            kinds |= {fold(str(kind.label)): kind for kind in Kind}
    return kinds
