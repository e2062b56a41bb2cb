"""Forms say what is asked for. What is allowed is decided by the functions that they feed."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext_lazy as _

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import ScopeKind, Token, User
from notes import search
from notes.models import Kind, Note, Status


class Renderer(TemplatesSetting):
    form_template_name = "site/_form.html"


class SignInForm(AuthenticationForm):
    """Unlike the admin's own, it does not ask for staff status."""


class SetUpForm(UserCreationForm[User]):
    workspace = forms.CharField(
        label=_("Workspace name"), max_length=100, help_text=_("Your team or company.")
    )
    field_order = ["workspace"]

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus", None)
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["password2"].help_text = ""


class ActorForm(forms.Form):
    """A form whose choices depend on who is looking."""

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor = actor

    def offer(self, name: str, choices: list[tuple[Any, Any]]) -> None:
        self.fields[name].widget = forms.Select(choices=choices)

    def topic_choices(self) -> list[tuple[Any, Any]]:
        return [(topic.name, topic.label) for topic in self.actor.workspace.topics.all()]


class FilterForm(ActorForm):
    q = forms.CharField(required=False)
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[("", _("Current")), *Status.choices, (search.ANY_STATUS, _("Any status"))],
    )
    topic = forms.CharField(label=_("Topic"), required=False)
    kind = forms.ChoiceField(
        label=_("Kind"), required=False, choices=[("", _("All")), *Kind.choices]
    )
    scope = forms.ChoiceField(
        label=_("Scope"), required=False, choices=[("", _("All")), *ScopeKind.choices]
    )
    project = forms.CharField(label=_("Project"), required=False)

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, auto_id="filter_%s", **kwargs)
        self.offer("topic", [("", _("All")), *self.topic_choices()])
        self.offer("project", [("", _("All")), *((p.slug, p.slug) for p in actor.projects)])

    def chosen(self) -> dict[str, str]:
        """The filters that are set. One that makes no sense is left out."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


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


class NewNoteForm(NoteForm):
    place = forms.CharField(label=_("Who it is for"), required=False)
    field_order = ["text", "place"]

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        self.fields["text"].widget.attrs["autofocus"] = True
        self.offer("kind", [("", _("Choose for me")), *Kind.choices])
        self.offer("topic", [("", _("Choose for me")), *self.topic_choices()])
        places: list[tuple[Any, Any]] = [(ScopeKind.PERSONAL, _("Only me"))]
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


class EditNoteForm(NoteForm):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, actor: Actor, note: Note, *args: Any) -> None:
        initial = {name: getattr(note, name) for name in ("text", "kind", "rationale", "version")}
        super().__init__(actor, *args, initial=initial | {"topic": note.topic.name})
        self.offer("kind", list(Kind.choices))
        self.offer("topic", self.topic_choices())

    def changes(self) -> dict[str, Any]:
        """An untouched topic is no choice of topic, so the model may still file the note."""
        untouched = {"topic"} - set(self.changed_data)
        return {name: value for name, value in self.cleaned_data.items() if name not in untouched}

    def catch_up(self) -> None:
        """The person now sees the current note beside their text, so saving again may win."""
        self.data = {**{name: self.data.get(name) for name in self.fields}}
        self.data["version"] = self.initial["version"]


class TokenForm(ActorForm):
    label = forms.CharField(
        label=_("Label"), help_text=_("The tool or machine that will use it, such as “laptop”.")
    )
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=Token.Kind.choices,
        help_text=_(
            "An agent token cannot change pinned notes. A person token acts with your own rights:"
            " keep it for your scripts, and never give it to an agent."
        ),
    )

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        kinds = [k for k in Token.Kind if actor.is_admin or k != Token.Kind.INTEGRATION]
        self.offer("kind", [(kind.value, kind.label) for kind in kinds])


class TopicForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    description = forms.CharField(
        label=_("Description"),
        required=False,
        help_text=_("What belongs here. The local model files notes by it."),
        widget=forms.Textarea({"rows": 2}),
    )
