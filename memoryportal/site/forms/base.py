from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import QueryDict

from memoryportal.site.overview import overview
from memoryportal.workspaces.actor import Actor

Choices = list[tuple[Any, Any]]


class Renderer(TemplatesSetting):
    form_template_name = "site/_form.html"


class ActorForm(forms.Form):
    """A form whose choices depend on who is looking."""

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor = actor

    def offer(self, name: str, choices: Choices) -> None:
        self.fields[name].widget = forms.Select(choices=choices)

    def topic_choices(self) -> Choices:
        return [(topic.name, topic.label) for topic in overview(self.actor).topics]


def number(posted: str) -> int:
    """An id from a form. Anything else becomes one that no row has."""
    return int(posted) if posted.isdecimal() and len(posted) < 19 else 0


def seen_version(posted: QueryDict, note_id: int) -> int | None:
    """The version of this note that the page showed, which `_seen.html` sends along."""
    version = posted.get(f"version-{note_id}") or posted.get("version")
    return number(str(version)) if version else None
