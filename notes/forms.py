from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.core.errors import Invalid
from memoryportal.core.forms import RemembersWhatWasSeen, number
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import ActorForm
from memoryportal.workspaces.models import ScopeKind
from notes import bulk, filters
from notes.drafts import Draft
from notes.models import Kind, Note, NoteQuerySet, Status
from topics.models import Topic


def seen_version(posted: QueryDict, note_id: int) -> int | None:
    """The version of this note that the page showed, which `_seen.html` sends along."""
    version = posted.get(f"version-{note_id}") or posted.get("version")
    return number(str(version)) if version else None


ALL = ("", _("All"))


def seen_versions(posted: QueryDict, notes: NoteQuerySet) -> dict[int, int | None]:
    """For a selection that may reach past the page. Such notes count as of `shown_at`."""
    try:
        shown_at = forms.DateTimeField(required=False).clean(posted.get("shown_at"))
    except forms.ValidationError:
        raise Invalid(gettext("This page is out of date. Reload it and try again.")) from None
    versions = bulk.as_shown(notes, shown_at)
    return {pk: seen_version(posted, pk) or version for pk, version in versions.items()}


def require_topic(actor: Actor, name: str | None) -> None:
    """A page offers the topics that there were. Choosing one must not bring it back."""
    if name and not Topic.objects.named(actor.workspace, name):
        raise Invalid(gettext("This topic has just been deleted. Choose another."), field="topic")


def values_to_edit(note: Note) -> dict[str, Any]:
    names = ("text", "kind", "rationale", "version", "pinned")
    return {name: getattr(note, name) for name in names} | {
        "topic": note.topic.name,
        "paths": "\n".join(note.paths),
        "expires_at": note.expires_at and note.expires_at.date(),
    }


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

    def in_words(self) -> list[str]:
        """The filters that are set, as their labels."""
        chosen = [
            str(text)
            for name, _label, choices in self.selects()
            for value, text, is_chosen in choices
            if is_chosen and value and name != "topic"
        ]
        return chosen + [gettext("New agent notes")] * bool(self.initial.get("new"))

    def selects(self) -> Iterator[tuple[str, Any, list[tuple[Any, Any, bool]]]]:
        """As plain data, since a widget renders a template for each option, on every click."""
        offered = {
            "topic": [ALL, *self.topic_choices()],
            "project": [ALL, *self.project_choices()],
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
    project = forms.CharField(label=_("Project"), required=False)
    field_order = ["text", "place", "project"]

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        self.fields["text"].widget.attrs["autofocus"] = True
        self.offer("kind", [("", _("Choose for me")), *Kind.choices])
        self.offer("topic", [("", _("Choose for me")), *self.topic_choices()])
        self.offer("project", [("", _("All projects")), *self.project_choices()])
        if not actor.projects:
            del self.fields["project"]
        if not actor.is_admin:
            self.fields["place"].widget = forms.HiddenInput()
            return
        # Neither is chosen, so that no rule for the team stays personal by oversight.
        places = [(ScopeKind.WORKSPACE, _("Everyone")), (ScopeKind.PERSONAL, _("Only me"))]
        self.fields["place"].widget = forms.RadioSelect({"required": True}, places)

    def draft(self) -> Draft:
        values = dict(self.cleaned_data)
        scope, project = values.pop("place")
        project = values.pop("project", "") or project
        if project and scope == ScopeKind.WORKSPACE:
            scope = ScopeKind.PROJECT
        require_topic(self.actor, values["topic"])
        return Draft(scope=scope, project=project, **values)

    def clean_place(self) -> tuple[str, str]:
        scope, _colon, project = self.cleaned_data["place"].partition(":")
        return scope if scope in ScopeKind.values else ScopeKind.PERSONAL, project


class EditNoteForm(RemembersWhatWasSeen, NoteForm):
    version = forms.IntegerField(widget=forms.HiddenInput)
    # The model's filing is no reason to refuse an edit, which leaves it alone.
    guarded = ("pinned",)

    def __init__(self, actor: Actor, note: Note, *args: Any) -> None:
        super().__init__(actor, *args, initial=values_to_edit(note))
        self.offer("kind", list(Kind.choices))
        self.offer("topic", self.topic_choices())

    def changes(self) -> dict[str, Any]:
        require_topic(self.actor, self.edits().get("topic"))
        return self.edits() | {"version": self.cleaned_data["version"]}
