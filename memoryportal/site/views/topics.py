from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.core.forms import number
from memoryportal.site.pages import refusals_shown_in, render_page, status_of
from memoryportal.workspaces.actor import Actor
from topics import actions
from topics.forms import TopicForm


def topics(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    form = TopicForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            _topic, is_new = actions.add_topic(actor, **form.cleaned_data)
            if is_new:
                return _done(request, actor, _("Topic added."))
            form.add_error("name", _("A topic of this name exists already."))
    context = {
        "section": "settings",
        "tab": "topics",
        "topics": actions.topics_with_counts(actor),
        "form": form,
    }
    return render_page(request, actor, "site/topics/list.html", context, status_of(form))


def topic(request: HttpRequest, actor: Actor, topic_id: int) -> HttpResponse:
    current = actions.manageable_topic(actor, topic_id)
    initial = {"name": current.label, "description": current.description}
    form = TopicForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_shown_in(form):
            actions.edit_topic(actor, topic_id, **form.cleaned_data)
            return _done(request, actor, _("Topic saved."))
    others = actor.workspace.topics.filter(is_inbox=False).exclude(pk=topic_id)
    context = {
        "section": "settings",
        "tab": "topics",
        "topic": current,
        "others": others,
        "form": form,
    }
    return render_page(request, actor, "site/topics/edit.html", context, status_of(form))


def merge(request: HttpRequest, actor: Actor, topic_id: int) -> HttpResponse:
    into_id = number(request.GET.get("into", ""))
    if request.method == "POST":
        actions.merge_topics(actor, topic_id, into_id=into_id)
        return _done(request, actor, _("Topics merged."))
    context = {
        "section": "settings",
        "tab": "topics",
        "topic": actions.manageable_topic(actor, topic_id),
        "target": actions.manageable_topic(actor, into_id),
    }
    return render_page(request, actor, "site/topics/confirm.html", context)


def delete(request: HttpRequest, actor: Actor, topic_id: int) -> HttpResponse:
    if request.method == "POST":
        actions.delete_topic(actor, topic_id)
        return _done(request, actor, _("Topic deleted. Its notes are in the Inbox."))
    context = {
        "section": "settings",
        "tab": "topics",
        "topic": actions.manageable_topic(actor, topic_id),
    }
    return render_page(request, actor, "site/topics/confirm.html", context)


def _done(request: HttpRequest, actor: Actor, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("portal:topics", actor.workspace.slug)
