from django import forms
from django.utils.translation import gettext_lazy as _

from memoryportal.core.forms import RemembersWhatWasSeen


class ProjectForm(forms.Form):
    slug = forms.SlugField(
        label=_("Short name"), help_text=_("Letters, digits and hyphens. Agents know it by this.")
    )


class CardForm(RemembersWhatWasSeen, forms.Form):
    repository = forms.CharField(
        label=_("Repository"),
        required=False,
        help_text=_("The address that it is cloned from, without credentials."),
    )
    purpose = forms.CharField(
        label=_("Why it exists"), required=False, widget=forms.Textarea({"rows": 3})
    )
