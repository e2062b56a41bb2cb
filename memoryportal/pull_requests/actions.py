import re

from django.db.models import Q, QuerySet
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.text import clean_name
from memoryportal.pull_requests.models import Account, Inlet
from memoryportal.workspaces import changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Change, Member

_HOST = re.compile(r"(?:https?://)?([a-z0-9.-]{1,190}(?::\d{1,5})?)(?:/.*)?", re.ASCII)
_LOGIN = re.compile(r"@?([\w.-]{1,90}(?:\[bot\])?)", re.ASCII)


def inlets_of(actor: Actor) -> QuerySet[Inlet]:
    return actor.workspace.inlets.filter(Q(project=None) | Q(project__in=actor.all_projects))


def save_inlet(
    actor: Actor, inlet: Inlet | None, *, label: str, host: str, project: str, agents: str
) -> Inlet:
    actor.require_admin()
    kind = Change.Kind.EDITED if inlet else Change.Kind.ADDED
    inlet = inlet or Inlet(workspace=actor.workspace, secret=get_random_string(40))
    if not (found := _HOST.fullmatch(host.strip().lower())):
        raise Invalid(_("Name a server, such as github.com."), field="host")
    inlet.label, inlet.host = clean_name(label, field="label", limit=60), found[1]
    inlet.agent_logins = [_login(each, "agents") for each in agents.replace(",", " ").split()]
    inlet.admin, inlet.project = actor.member, actor.project(project)
    with locked(actor.workspace):
        inlet.save()
        changes.record(actor.workspace, inlet, kind, by=actor)
    return inlet


def delete_inlet(actor: Actor, inlet: Inlet) -> None:
    actor.require_admin()
    with locked(actor.workspace):
        changes.record(actor.workspace, inlet, Change.Kind.DELETED, by=actor)
        inlet.delete()


def hosts_of(actor: Actor) -> list[str]:
    return sorted(set(inlets_of(actor).values_list("host", flat=True)))


def name_account(actor: Actor, host: str, login: str) -> None:
    """A blank login takes it back."""
    actor.require_person()
    if host not in hosts_of(actor):
        raise Invalid(_("No pull requests come from that server."))
    with locked(actor.workspace):
        actor.member.accounts.filter(host=host).delete()
        if not login.strip():
            return
        named = {"workspace": actor.workspace, "host": host, "login": _login(login, "login")}
        Account.objects.filter(**named).exclude(member__in=Member.objects.current()).delete()
        if Account.objects.filter(**named).exists():
            raise Invalid(_("Another member has named this account. Ask an admin."))
        actor.member.accounts.create(**named)


def forget_accounts(actor: Actor, member: Member) -> None:
    """For a member who has named someone else's."""
    actor.require_admin()
    member.accounts.filter(workspace=actor.workspace).delete()


def _login(typed: str, field: str) -> str:
    if found := _LOGIN.fullmatch(typed.strip().lower()):
        return found[1]
    raise Invalid(_("That is no account name."), field=field)
