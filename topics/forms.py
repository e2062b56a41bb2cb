from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from memoryportal.core.errors import Refusal
from memoryportal.core.forms import RemembersWhatWasSeen
from memoryportal.workspaces.actor import Actor
from topics.actions import free_name
from topics.models import Topic


class TopicForm(RemembersWhatWasSeen, forms.Form):
    name = forms.CharField(label=_("Name"))
    description = forms.CharField(
        label=_("Description"),
        required=False,
        help_text=_("What belongs here. The local model files notes by it."),
        widget=forms.Textarea({"rows": 2}),
    )


class RenameForm(forms.Form):
    name = forms.CharField(label=_("New name"))

    def __init__(self, topic: Topic, data: QueryDict | None) -> None:
        super().__init__(data, initial={"name": topic.label})
        self.topic = topic

    def clean_name(self) -> str:
        try:
            return free_name(self.topic, self.cleaned_data["name"])
        except Refusal as refusal:
            raise forms.ValidationError(refusal.for_people) from refusal


class MergeForm(forms.Form):
    def __init__(self, actor: Actor, data: QueryDict | None, *, merged: list[Topic]) -> None:
        super().__init__(data)
        targets = actor.workspace.topics.filter(is_inbox=False)
        self.fields["into"] = forms.ModelChoiceField(
            targets.exclude(pk=merged[0].pk) if len(merged) == 1 else targets,
            label=_("Merge into"),
            help_text=_("The topic that stays."),
        )
