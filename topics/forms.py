from django import forms
from django.utils.translation import gettext_lazy as _

from memoryportal.core.forms import RemembersWhatWasSeen


class TopicForm(RemembersWhatWasSeen, forms.Form):
    name = forms.CharField(label=_("Name"))
    description = forms.CharField(
        label=_("Description"),
        required=False,
        help_text=_("What belongs here. The local model files notes by it."),
        widget=forms.Textarea({"rows": 2}),
    )
