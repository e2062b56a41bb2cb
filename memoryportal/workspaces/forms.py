from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from memoryportal.core.cache import RevisionCache
from memoryportal.core.forms import Choices, RemembersWhatWasSeen
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Workspace

_topics = RevisionCache[list[Any]](size=256)


class SettingsForm(RemembersWhatWasSeen, forms.ModelForm[Workspace]):
    class Meta:
        model = Workspace
        fields = ["name", *Workspace.SETTINGS]
        help_texts = {
            "max_notes": _("Active, checking and held notes. Personal ones take half at most."),
            "max_followed_notes": _("Kept in line by memoryctl follow, and counted apart."),
            "session_chars": _("The rest comes with the prompts and files that it bears on."),
            "max_topics": _("Agents open no topic past this."),
            "stale_after_days": _("For agents' notes that have entered no run."),
            "full_recall_chars": _("Past this, a run gets less important notes as one line each."),
            "skeleton_chars": _("The core that is always loaded: pinned notes and topics."),
            "quiet_seconds": _("Facts said in passing, and comments, are learned after this."),
            "time_zone": _("In which a note's “until Friday” is read, such as Europe/Istanbul."),
            "join_domains": _(
                "Whoever signs in with a verified address there becomes a member. Separate"
                " several with commas."
            ),
            "require_confirmation": _(
                "Provisional notes stay out of runs, and are found by search."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.OIDC_ISSUER:
            del self.fields["join_domains"]


class InvitationForm(forms.Form):
    label = forms.CharField(label=_("Who it is for"), help_text=_("Only admins see this."))
    role = forms.ChoiceField(label=_("Role"), choices=Member.Role.choices)


class ActorForm(forms.Form):
    """A form whose choices depend on who is looking."""

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor = actor

    def offer(self, name: str, choices: Choices) -> None:
        self.fields[name].widget = forms.Select(choices=choices)

    def project_choices(self) -> Choices:
        return [(project.slug, project.label) for project in self.actor.projects]

    def topic_choices(self) -> Choices:
        workspace = self.actor.workspace
        topics = _topics.get(workspace.pk, workspace.revision, lambda: list(workspace.topics.all()))
        return [(topic.name, topic.label) for topic in topics]
