"""What an admin may do to the settings and the members. Setting a password is not among it."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from memoryportal.core.errors import NotFound
from memoryportal.core.text import clean_name
from memoryportal.workspaces import actions, changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Member


def change_settings(actor: Actor, *, name: str, values: Mapping[str, Any]) -> None:
    actor.require_admin()
    workspace = actor.workspace
    with changing(workspace), changes.watching(workspace, workspace, "name", by=actor):
        workspace.name = clean_name(name, field="name", limit=100)
        workspace.save(update_fields=["name"])
        actions.configure(workspace, values, by=actor)


def set_role(actor: Actor, member_id: int, *, admin: bool) -> None:
    with changing(actor.workspace):
        actions.set_role(_member(actor, member_id), admin=admin, by=actor)


def remove_member(actor: Actor, member_id: int) -> None:
    with changing(actor.workspace):
        actions.remove_member(_member(actor, member_id), by=actor)


def _member(actor: Actor, member_id: int) -> Member:
    actor.require_admin()
    if member := actor.workspace.members.filter(pk=member_id, removed_at=None).first():
        return member
    raise NotFound(_("There is no such member."))
