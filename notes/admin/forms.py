from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from memoryportal.admin.forms import AdminForm
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import ActorForm
from memoryportal.workspaces.models import ScopeKind
from notes import actions, gate
from notes.drafts import Draft
from notes.forms import NoteForm, require_topic, values_to_edit
from notes.models import Kind, Note


class ScopeForm(ActorForm):
    project = forms.CharField(label=_("Who it is for"), required=False)

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        self.offer("project", [("", _("The whole workspace")), *self.project_choices()])


class TopicChoiceForm(ActorForm):
    topic = forms.CharField(label=_("Topic"))

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        self.offer("topic", self.topic_choices())


class AddNoteForm(AdminForm, NoteForm, ScopeForm):
    field_order = ["text", "project"]

    class Meta:
        model = Note
        fields = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("kind", [("", _("Choose for me")), *Kind.choices])
        self.offer("topic", [("", _("Choose for me")), *self.topic_choices()])

    def save(self, commit: bool = True) -> Note:
        values = self.cleaned_data
        require_topic(self.actor, values["topic"])
        scope = ScopeKind.PROJECT if values["project"] else ScopeKind.WORKSPACE
        return gate.submit(self.actor, Draft(scope=scope, **values), suggest=False).note


class ChangeNoteForm(AdminForm, NoteForm):
    version = forms.IntegerField(widget=forms.HiddenInput)
    guarded = ("pinned",)

    class Meta:
        model = Note
        fields = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("kind", list(Kind.choices))
        self.offer("topic", self.topic_choices())
        if not self.instance.pinned:
            self.fields["text"].help_text = _("Changing anything but its topic pins the note.")

    def values_of(self, row: Note) -> dict[str, Any]:
        return values_to_edit(row)

    def save(self, commit: bool = True) -> Note:
        edit = actions.Edit(**self.edits(), version=self.cleaned_data["version"])
        require_topic(self.actor, edit.topic)
        return actions.edit_note(self.actor, self.instance.pk, edit)
