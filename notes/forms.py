from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memoryportal.core.forms import Choices, RemembersWhatWasSeen, number
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import ActorForm
from memoryportal.workspaces.models import ScopeKind
from notes import filters
from notes.models import Kind, Note, Status


def seen_version(posted: QueryDict, note_id: int) -> int | None:
    """The version of this note that the page showed, which `_seen.html` sends along."""
    version = posted.get(f"version-{note_id}") or posted.get("version")
    return number(str(version)) if version else None


ALL = ("", _("All"))


class FilterForm(ActorForm):
    q = forms.CharField(required=False)
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[("", _("Current")), *Status.choices, (filters.ANY_STATUS, _("Any status"))],
    )
    topic = forms.CharField(label=_("Topic"), required=False)
    kind = forms.ChoiceField(label=_("Kind"), required=False, choices=[ALL, *Kind.choices])
    scope = forms.ChoiceField(label=_("Scope"), required=False, choices=[ALL, *ScopeKind.choices])
    project = forms.CharField(label=_("Project"), required=False)
    new = forms.BooleanField(required=False)
    view = forms.ChoiceField(required=False, choices=[("list", "")])
    page = forms.IntegerField(required=False, min_value=2)

    def chosen(self) -> dict[str, Any]:
        """The filters that are set. One that makes no sense is left out."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    def selects(self) -> Iterator[tuple[str, Any, list[tuple[Any, Any, bool]]]]:
        """As plain data, since a widget renders a template for each option, on every click."""
        offered = {
            "topic": [ALL, *self.topic_choices()],
            "project": [ALL, *((project.slug, project.slug) for project in self.actor.projects)],
        }
        for name in ("status", "topic", "kind", "scope", "project"):
            field = self.fields[name]
            choices = offered.get(name) or getattr(field, "choices", [])
            yield name, field.label, [(v, text, v == self.initial.get(name)) for v, text in choices]


class EndField(forms.DateField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Last day"),
            required=False,
            help_text=_("Optional. The note is archived when this day ends in UTC."),
            widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        )

    def clean(self, value: Any) -> str | None:
        day: date | None = super().clean(value)
        if day and day < timezone.now().date():
            raise forms.ValidationError(_("This day is over. Choose a later one, or none."))
        return day.isoformat() if day else None


class NoteForm(ActorForm):
    text = forms.CharField(
        label=_("Note"),
        widget=forms.Textarea({"rows": 4, "data-limit": Note.TEXT_LIMIT}),
    )
    kind = forms.CharField(label=_("Kind"), required=False)
    topic = forms.CharField(label=_("Topic"), required=False)
    rationale = forms.CharField(
        label=_("Rationale"),
        required=False,
        help_text=_("Optional. For a decision, why it was made."),
        widget=forms.Textarea({"rows": 2}),
    )
    paths = forms.CharField(
        label=_("Paths"),
        required=False,
        help_text=_(
            "Optional. One glob a line, such as src/**/*.py. It then holds for those files only."
        ),
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "autocapitalize": "off"}),
    )
    expires_at = EndField()

    def clean_paths(self) -> list[str]:
        return [line for line in self.cleaned_data["paths"].splitlines() if line.strip()]


class RestoreForm(forms.Form):
    expires_at = EndField()


class NewNoteForm(NoteForm):
    place = forms.CharField(label=_("Who it is for"), required=False)
    field_order = ["text", "place"]

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        self.fields["text"].widget.attrs["autofocus"] = True
        self.offer("kind", [("", _("Choose for me")), *Kind.choices])
        self.offer("topic", [("", _("Choose for me")), *self.topic_choices()])
        places: Choices = [(ScopeKind.PERSONAL, _("Only me"))]
        for project in actor.projects:
            places.append(
                (f"personal:{project}", _("Only me, in %(project)s") % {"project": project})
            )
        if actor.is_admin:
            places.append((ScopeKind.WORKSPACE, _("Everyone")))
            for project in actor.projects:
                label = _("Everyone, in %(project)s") % {"project": project}
                places.append((f"project:{project}", label))
        self.offer("place", places)

    def clean_place(self) -> tuple[str, str]:
        scope, _colon, project = self.cleaned_data["place"].partition(":")
        return scope if scope in ScopeKind.values else ScopeKind.PERSONAL, project


class EditNoteForm(RemembersWhatWasSeen, NoteForm):
    version = forms.IntegerField(widget=forms.HiddenInput)
    # The model's filing is no reason to refuse an edit, which leaves it alone.
    guarded = ("pinned",)

    def __init__(self, actor: Actor, note: Note, *args: Any) -> None:
        names = ("text", "kind", "rationale", "version", "pinned")
        initial = {name: getattr(note, name) for name in names}
        initial |= {"topic": note.topic.name, "paths": "\n".join(note.paths)}
        initial["expires_at"] = note.expires_at and note.expires_at.date()
        super().__init__(actor, *args, initial=initial)
        self.offer("kind", list(Kind.choices))
        self.offer("topic", self.topic_choices())

    def changes(self) -> dict[str, Any]:
        return self.edits() | {"version": self.cleaned_data["version"]}
