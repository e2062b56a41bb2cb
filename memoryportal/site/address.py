"""The Memory screen's whole state is in its URL, so that back, reload and a pasted link work."""

from dataclasses import dataclass, replace
from typing import Any, Self

from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from memoryportal.workspaces.actor import Actor
from notes import filters
from notes.filters import IN_CONFLICT
from notes.forms import FilterForm
from notes.models import Status
from notes.recall import search


@dataclass(frozen=True)
class Address:
    slug: str
    values: dict[str, Any]

    @classmethod
    def of(cls, request: HttpRequest, actor: Actor) -> Self:
        return cls(actor.workspace.slug, FilterForm(actor, request.GET).chosen())

    @classmethod
    def before(cls, request: HttpRequest, actor: Actor) -> Self:
        """What the browser showed when htmx sent this request."""
        query = request.headers.get("HX-Current-URL", "").partition("?")[2]
        return cls(actor.workspace.slug, FilterForm(actor, QueryDict(query)).chosen())

    def but(self, **changes: Any) -> Self:
        """The same screen with other choices, from its first page."""
        values = self.values | {"page": None} | changes
        return replace(self, values={name: value for name, value in values.items() if value})

    @property
    def filters(self) -> search.Filters:
        chosen = {name: v for name, v in self.values.items() if name not in ("view", "page")}
        if chosen.get("status") == Status.CONFLICTED:
            chosen["status"] = IN_CONFLICT
        return search.Filters(**{"status": filters.CURRENT, **chosen})

    @property
    def is_list(self) -> bool:
        return self.values.get("view") == "list"

    @property
    def query(self) -> str:
        return f"?{urlencode(self.values)}" if self.values else ""

    @property
    def base(self) -> str:
        return reverse("portal:memory", args=[self.slug])

    def __str__(self) -> str:
        return self.base + self.query

    def of_note(self, note_id: int) -> str:
        return reverse("portal:note", args=[self.slug, note_id]) + self.query
