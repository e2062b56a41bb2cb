"""What all forms share. They say what is asked for, and the actions decide what is allowed."""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext_lazy as _

from memoryportal.core.errors import Outdated, Refusal

OUTDATED = _(
    "Someone changed this since you opened it. Your text is kept. Check it, and save again."
)


class RemembersWhatWasSeen(forms.BaseForm):
    """An edit form that carries the values which it showed, so that an old tab resets nothing."""

    # If one of these has changed since, saving is refused once. None stands for all.
    guarded: tuple[str, ...] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.now = {name: _as_posted(value) for name, value in self.initial.items()}
        if self.now:
            self.initial["seen"] = json.dumps(self.now)
            self.fields["seen"] = forms.CharField(widget=forms.HiddenInput, required=False)

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop("seen", None)

    def clean(self) -> None:
        super().clean()
        seen = self._seen()
        if any(seen[name] != self.now[name] for name in self.guarded or self.now):
            self.add_error(None, OUTDATED)
            self.catch_up()

    def edits(self) -> dict[str, Any]:
        """Only what the person changed."""
        touched = self._touched()
        return {name: value for name, value in self.cleaned_data.items() if name in touched}

    def catch_up(self) -> None:
        """Show today's values around what the person typed. Saving again then wins."""
        if self.now:
            self.data = {**self.initial, **{name: self[name].data for name in self._touched()}}

    def _seen(self) -> dict[str, str]:
        try:
            seen = json.loads(self.data.get("seen", ""))
            return {name: str(seen.get(name, value)) for name, value in self.now.items()}
        except (ValueError, AttributeError, RecursionError):
            return self.now

    def _touched(self) -> set[str]:
        seen = self._seen()
        shown = (field for field in self.visible_fields() if field.name in seen)
        return {field.name for field in shown if _as_posted(field.data) != seen[field.name]}


def _as_posted(value: object) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


Choices = list[tuple[Any, Any]]


class Renderer(TemplatesSetting):
    form_template_name = "site/_form.html"


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    """Beside the field that it is about. What was typed stays."""
    if isinstance(refusal, Outdated):
        form.add_error(None, OUTDATED)
        if isinstance(form, RemembersWhatWasSeen):
            form.catch_up()
        return
    form.add_error(refusal.field if refusal.field in form.fields else None, refusal.for_people)
    for note in refusal.details.get("nearest", []):
        form.add_error(None, _("Similar: %(text)s") % note)


def number(posted: str) -> int:
    """An id from a form. Anything else becomes one that no row has."""
    return int(posted) if posted.isdecimal() and len(posted) < 19 else 0


def uuid_of(text: str) -> UUID:
    """Like `number`."""
    try:
        return UUID(text)
    except ValueError:
        return UUID(int=0)
