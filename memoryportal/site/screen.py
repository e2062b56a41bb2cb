"""Draws the Memory screen. Canvas and list are the same notes, laid out two ways."""

from dataclasses import dataclass, replace
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import push_url

from memoryportal.background import health
from memoryportal.core.errors import Invalid
from memoryportal.site.address import Address
from memoryportal.site.overview import Overview, overview
from memoryportal.site.pages import render_page
from memoryportal.workspaces.actor import Actor
from notes import display, filters
from notes.forms import FilterForm
from notes.models import Status
from notes.recall import search
from topics.models import Topic

PAGE_SIZE = 30


@dataclass(frozen=True)
class Branch:
    topic: Topic
    count: int
    address: Address
    chosen: bool


def render_screen(
    request: HttpRequest, actor: Actor, drawer: dict[str, Any], status: int = 200
) -> HttpResponse:
    address = Address.of(request, actor)
    around, wanted = overview(actor), address.filters.topic
    topic = Topic.objects.named(actor.workspace, wanted) if wanted else None
    from_search_form = request.headers.get("HX-Trigger") == "search"
    context = {
        "section": "memory",
        "address": address,
        "base": address.base,
        "state": address.query,
        "model": health.model_status(),
        # Redrawing the form under a person's fingers would take their cursor away.
        "redraw_filters": not from_search_form,
        "filters": FilterForm(actor, initial=address.values | {"topic": topic and topic.name}),
        "filter_count": len(address.values.keys() - {"q", "view", "page"}),
        "shown_at": timezone.now().isoformat(),
        "links": _links(address),
        **vars(around),
        **_notes(actor, address, topic, around),
    }
    if actor.member.user.hide_metrics:
        del context["metrics"]
    in_parts = request.headers.get("HX-Target") == "results"
    template = "site/memory/_update.html" if in_parts else "site/memory/page.html"
    response = render_page(request, actor, template, context | drawer, status)
    # Back undoes a chosen filter. Typing only rewrites the address.
    if from_search_form and address.but(q=None) != Address.before(request, actor).but(q=None):
        push_url(response, str(address))
    return response


def _notes(
    actor: Actor, address: Address, chosen: Topic | None, around: Overview
) -> dict[str, Any]:
    try:
        by_topic = search.find_with_topics(actor, replace(address.filters, topic=""))
    except Invalid:  # a project in an old link
        by_topic = {}
    found = list(by_topic)
    if address.filters.topic:
        found = [pk for pk, topic_id in by_topic.items() if chosen and topic_id == chosen.pk]
    page = Paginator(found, PAGE_SIZE).get_page(address.values.get("page"))
    cards = display.cards(actor, page)
    topic_ids = list(by_topic.values())
    return {
        "page": page,
        "previous_page": page.has_previous() and address.but(page=page.number - 1),
        "next_page": page.has_next() and address.but(page=page.number + 1),
        "cards": cards,
        "selectable": any(note.scope_id in around.managed for note, _flagged in cards),
        "total": len(by_topic),
        "chosen_topic": chosen,
        "branches": [
            Branch(topic, topic_ids.count(topic.pk), address.but(topic=topic.name), topic == chosen)
            for topic in around.topics
        ],
        "is_empty": not around.metrics.total,
    }


def _links(address: Address) -> dict[str, Address]:
    bare = Address(address.slug, {}).but(view=address.values.get("view"))
    return {
        "canvas": address.but(view=None),
        "list": address.but(view="list"),
        "all_topics": address.but(topic=None),
        "only_new": bare.but(new=True),
        "not_only_new": address.but(new=None),
        "current": bare,
        "archive": bare.but(status=Status.ARCHIVED, view="list"),
        "checking": bare.but(status=Status.CHECKING),
        "everything": bare.but(status=filters.ANY_STATUS),
    }
