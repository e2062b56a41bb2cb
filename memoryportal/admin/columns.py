"""Cells that several lists show. Whatever they are given stays text."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import mark_safe
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise


def time(at: datetime | None) -> str:
    """The script rewrites it in the viewer's zone."""
    if at is None:
        return ""
    cell = '<time datetime="{}" data-exact>{} UTC</time>'
    return format_html(cell, at.isoformat(), f"{at:%Y-%m-%d %H:%M}")


def chip(label: StrOrPromise, style: str = "") -> str:
    return format_html('<span class="chip {}">{}</span> ', style, label)


def text(words: str, heading: str = "") -> str:
    above = format_html('<span class="section muted" dir="auto">{}</span>', heading)
    return format_html('{}<span class="text" dir="auto">{}</span>', above if heading else "", words)


def to_copy(value: str) -> str:
    button = render_to_string("site/_copy.html").strip()
    return format_html('<div class="snippet"><pre>{}</pre>{}</div>', value, mark_safe(button))


def link(url: str, label: StrOrPromise) -> str:
    return format_html('<a href="{}">{}</a>', url, label)


def note(row: Any) -> str:
    return link(reverse("admin:notes_note_change", args=[row.pk]), text(row.text, row.section))


def note_count(count: int, **filters: Any) -> str:
    label = ngettext("%(count)d note", "%(count)d notes", count) % {"count": count}
    query = urlencode({"status": "active", **filters})
    return link(f"{reverse('admin:notes_note_changelist')}?{query}", label)


def differences(rows: Iterable[tuple[Any, Any, Any]]) -> str:
    return render_to_string("site/_differences.html", {"differences": rows})
