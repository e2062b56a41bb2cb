"""Filters whose choices come from what the actor may see, and never from the table."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memoryportal.admin.sites import actor_of
from memoryportal.workspaces.actor import Actor

Options = Mapping[Any, tuple[StrOrPromise, Q]]


class Filter(admin.SimpleListFilter):
    # The choice that holds until another is made. Without one there is "All".
    default = ""

    def options(self, actor: Actor) -> Options:
        """By their value in the URL: each choice's label and condition."""
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        self.known = {str(key): each for key, each in self.options(actor_of(request)).items()}
        return [(key, label) for key, (label, _condition) in self.known.items()]

    def has_output(self) -> bool:
        return bool(self.known or self.value())

    def value(self) -> str:
        return super().value() or self.default

    def choices(self, changelist: Any) -> Iterator[Any]:
        everything, *others = super().choices(changelist)
        everything["selected"] = not self.value()
        yield from others if self.default else [everything, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        # A hidden project finds what a missing one does.
        known = self.known.get(self.value())
        return queryset.filter(known[1]) if known else queryset.none()


def filter_by(name: str, label: StrOrPromise, options: Any, default: str = "") -> type[Filter]:
    """`options` is what `Filter.options` gives, or a function of the actor that gives it."""

    def get_options(self: Filter, actor: Actor) -> Any:
        return options(actor) if callable(options) else options

    details = {"parameter_name": name, "title": label, "default": default, "options": get_options}
    return type("Filter", (Filter,), details)


def by_choice(field: str, label: StrOrPromise, choices: Any) -> type[Filter]:
    return filter_by(field, label, {key: (text, Q(**{field: key})) for key, text in choices})


def by_date(field: str, label: StrOrPromise) -> type[Filter]:
    def options(actor: Actor) -> Options:
        def within(days: int) -> Q:
            return Q(**{f"{field}__gte": timezone.now() - timedelta(days=days)})

        return {
            "day": (_("In the last 24 hours"), within(1)),
            "week": (_("In the last 7 days"), within(7)),
            "month": (_("In the last 30 days"), within(30)),
            "not-month": (_("Not in the last 30 days"), ~within(30)),
            "not-year": (_("Not in the last year"), ~within(365)),
        }

    return filter_by(field, label, options)


def by_member(field: str = "member") -> type[Filter]:
    def options(actor: Actor) -> Options:
        members = actor.workspace.members.select_related("user").order_by("user__username")
        return {member.pk: (str(member), Q(**{field: member.pk})) for member in members}

    return filter_by("member", _("Member"), options)


def by_scope(field: str = "scope") -> type[Filter]:
    def options(actor: Actor) -> Options:
        scopes = sorted((actor.scopes[pk] for pk in actor.shared_scopes), key=lambda s: s.pk)
        return {scope.pk: (scope.label, Q(**{field: scope.pk})) for scope in scopes}

    return filter_by("scope", _("Scope"), options)
