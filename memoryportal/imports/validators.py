"""Checks an item as the gate will, without writing anything."""

from dataclasses import replace

from memoryportal.core.text import clean_text
from memoryportal.imports.items import Item
from memoryportal.vault import arrivals
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import ScopeKind
from notes import validators
from notes.paths import clean_globs
from notes.placements import SEPARATOR


def vetted(actor: Actor, item: Item) -> Item:
    """The item as it would be stored, or a refusal. It keeps a pin only if the actor may pin it."""
    if opens_project(actor, item):
        scope, project, may_pin = ScopeKind.PROJECT.value, item.project, True
    else:
        scope, project, may_pin = destination(actor, item.scope, item.project)
    text, placement = validators.text(item.text), item.placement.cleaned()
    if placement.section:
        # Under the heading "Password", a bare word is one.
        heading = placement.section.rpartition(SEPARATOR)[2]
        clean_text(f"{heading}: {text}", field="text", limit=len(heading + text) + 2)
    return replace(
        item,
        file=validators.place(item.file),
        text=text,
        paths=clean_globs(item.paths),
        expires_at=validators.end(item.expires_at),
        placement=placement,
        scope=scope,
        project=project,
        kind=validators.kind(item.kind) or "",
        rationale=validators.rationale(item.rationale),
        topic=validators.topic_name(item.topic),
        pinned=item.pinned and may_pin,
        confirmed=item.confirmed and may_pin,
        resources=[validators.resource_key(key) for key in item.resources],
    )


def opens_project(actor: Actor, item: Item) -> bool:
    return item.scope == ScopeKind.PROJECT and arrivals.opens_project(actor, item.project)


def destination(actor: Actor, kind: str | None, slug: str | None) -> tuple[str, str | None, bool]:
    """The scope's kind, its project, and whether the actor may pin there."""
    project = actor.project(slug)
    slug = project.slug if project else None
    # Asking for a personal scope would open it.
    if kind == ScopeKind.PERSONAL or not (kind or project):
        return ScopeKind.PERSONAL, slug, actor.is_person
    scope = actor.scope_for(kind, project)
    return scope.kind, slug, actor.manages(scope.pk)
