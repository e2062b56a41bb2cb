from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from conflicts import actions
from conflicts.models import Keep
from memoryportal.core.errors import Invalid
from memoryportal.workspaces.actor import Actor
from notes.forms import seen_version


class DecisionForm(forms.Form):
    """What the buttons under two notes side by side send, in the drawer and in the admin."""

    conflict = forms.IntegerField()
    keep = forms.ChoiceField(choices=Keep.choices)

    def decide(self, actor: Actor) -> str:
        """Returns what to tell the person."""
        if not self.is_valid():
            raise Invalid(_("This page is out of date. Reload it and try again."))
        assert isinstance(self.data, QueryDict)
        conflict = actions.get_conflict(actor, self.cleaned_data["conflict"])
        conflict, decided_now = actions.resolve(
            actor,
            conflict.pk,
            Keep(self.cleaned_data["keep"]),
            version=seen_version(self.data, conflict.new_note_id),
            pinned_version=seen_version(self.data, conflict.pinned_note_id),
        )
        return _("The conflict is decided.") if decided_now else actions.closing_message(conflict)
