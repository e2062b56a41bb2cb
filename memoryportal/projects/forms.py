from django import forms
from django.utils.translation import gettext_lazy as _

from memoryportal.core.forms import RemembersWhatWasSeen


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    slug = forms.SlugField(
        label=_("Short name"),
        required=False,
        help_text=_(
            "Agents know it by this. Left empty, it is made from the name. A former one keeps"
            " working."
        ),
        error_messages={"invalid": _("Use Latin letters, digits and hyphens, or leave it empty.")},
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
