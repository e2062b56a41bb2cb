"""Members, and what lets someone in: invitations and tokens."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.confirmations import ask
from memoryportal.admin.forms import AdminForm
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import actor_of, site
from memoryportal.personal_data import erasure
from memoryportal.pull_requests.actions import forget_accounts
from memoryportal.site.pages import public_url
from memoryportal.workspaces import administration, invitations, tokens
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import InvitationForm
from memoryportal.workspaces.models import Invitation, Member, Notification, Token
from memoryportal.workspaces.notifications import mark_read

MEMBER_STATES = {
    "current": (_("Current"), Q(removed_at=None)),
    "removed": (_("Removed"), ~Q(removed_at=None)),
}
TOKEN_STATES = {
    "current": (_("In use"), Q(revoked_at=None)),
    "revoked": (_("Revoked"), ~Q(revoked_at=None)),
}


class RoleForm(AdminForm):
    """An admin who could set a member's password or address could read their personal notes."""

    role = forms.ChoiceField(label=_("Role"), choices=Member.Role.choices)

    class Meta:
        model = Member
        fields = ()

    def save(self, commit: bool = True) -> Any:
        admin = self.cleaned_data["role"] == Member.Role.ADMIN
        administration.set_role(self.actor, self.instance.pk, admin=admin)
        return self.instance


@admin.register(Member, site=site)
class MemberAdmin(PortalAdmin[Member]):
    form = RoleForm
    change_list_template = "admin/members.html"
    actions = ["promote", "demote", "remove", "forget_accounts", "erase"]
    list_display = ["name", "email", "role", "last_sign_in"]
    list_filter = [
        filters.filter_by("state", _("Status"), MEMBER_STATES, default="current"),
        filters.by_choice("role", _("Role"), Member.Role.choices),
        filters.by_date("user__last_login", _("Signed in")),
    ]
    search_fields = ["user__username", "user__email"]
    readonly_fields = ["email", "last_sign_in"]
    ordering = ["user__username"]

    def visible(self, actor: Actor) -> QuerySet[Member]:
        return actor.workspace.members.select_related("user")

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        mark_read(actor_of(request), kind=Notification.Kind.MEMBER_REMOVED)
        return super().changelist_view(request, *args, **kwargs)

    def has_change_permission(self, request: HttpRequest, obj: Member | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.removed_at)

    def buttons(self, row: Member) -> list[str]:
        return ["erase"] if row.removed_at else ["remove"]

    def way_back(self, request: HttpRequest) -> str:
        return super().way_back(request) if _is_still_admin(request) else reverse("portal:index")

    def response_change(self, request: HttpRequest, obj: Member) -> HttpResponse:
        response = super().response_change(request, obj)
        return response if _is_still_admin(request) else redirect("portal:index")

    @admin.action(description=_("Make an admin"))
    def promote(self, request: HttpRequest, rows: QuerySet[Member]) -> None:
        self._set_role(request, rows, admin=True)

    @admin.action(description=_("Make a member"))
    def demote(self, request: HttpRequest, rows: QuerySet[Member]) -> None:
        self._set_role(request, rows, admin=False)

    @admin.action(description=_("Remove…"))
    def remove(self, request: HttpRequest, rows: QuerySet[Member]) -> HttpResponse | None:
        def remove(actor: Actor, member: Member) -> None:
            administration.remove_member(actor, member.pk)

        result = _(
            "Removing a member ends their tokens at once. Their personal notes stay hidden, and"
            " return if they do."
        )
        if page := ask(self, request, rows, button=_("Yes, remove"), says=lambda: [result]):
            return page
        self.for_each(request, rows.filter(removed_at=None), remove, gettext("Removed."))
        return None

    @admin.action(description=_("Erase personal data…"))
    def erase(self, request: HttpRequest, rows: QuerySet[Member]) -> HttpResponse | None:
        says = [
            _(
                "A removed member's personal notes, quotes and messages in this workspace go for"
                " good, unread. Shared notes stay."
            )
        ]
        if page := ask(self, request, rows, button=_("Yes, erase"), says=says.copy):
            return page
        done = gettext("Erased.")
        self.for_each(request, rows, lambda by, row: erasure.erase_removed(by, row.pk), done)
        return None

    @admin.action(description=_("Forget their GitHub and Gitea accounts"))
    def forget_accounts(self, request: HttpRequest, rows: QuerySet[Member]) -> None:
        self.for_each(request, rows, forget_accounts, gettext("Removed."))

    def _set_role(self, request: HttpRequest, rows: QuerySet[Member], *, admin: bool) -> None:
        def change(actor: Actor, member: Member) -> None:
            administration.set_role(actor, member.pk, admin=admin)

        self.for_each(request, rows, change, gettext("Saved."))

    @admin.display(description=_("Name"), ordering="user__username")
    def name(self, member: Member) -> str:
        return str(member)

    @admin.display(description=_("E-mail address"), ordering="user__email")
    def email(self, member: Member) -> str:
        return member.user.email

    @admin.display(description=_("Signed in"), ordering="user__last_login")
    def last_sign_in(self, member: Member) -> str:
        return columns.time(member.user.last_login)


def _is_still_admin(request: HttpRequest) -> bool:
    admins = Member.objects.current().filter(role=Member.Role.ADMIN)
    return admins.filter(pk=actor_of(request).member.pk).exists()


class InviteForm(AdminForm, InvitationForm):
    email = forms.EmailField(
        label=_("E-mail address"), required=False, help_text=_("Optional. The link is sent there.")
    )

    class Meta:
        model = Invitation
        fields = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_EMAIL:
            del self.fields["email"]

    def save(self, commit: bool = True) -> Invitation:
        values = self.cleaned_data
        key = invitations.invite(self.actor, label=values["label"], role=values["role"])
        invitation = invitations.find(key)
        vars(invitation).update(key=key, email=values.get("email"))
        return invitation


@admin.register(Invitation, site=site)
class InvitationAdmin(PortalAdmin[Invitation]):
    add_form = InviteForm
    introduction = _("An invitation is a link that lets one person join within seven days.")
    actions = ["withdraw"]
    list_display = ["label", "role", "inviter", "end"]
    list_filter = [filters.by_choice("role", _("Role"), Member.Role.choices)]
    search_fields = ["label"]
    readonly_fields = ["role", "inviter", "end"]

    def visible(self, actor: Actor) -> QuerySet[Invitation]:
        return invitations.waiting(actor).select_related("invited_by__user")

    def buttons(self, row: Invitation) -> list[str]:
        return ["withdraw"]

    def way_back(self, request: HttpRequest) -> str:
        return self.url

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The mail goes out here, after the transaction, so that no writer waits for it."""
        response = super().add_view(request, *args, **kwargs)
        context = getattr(response, "context_data", {})
        if address := context.get("email"):
            if invitations.mail_link(actor_of(request), context["link"], address):
                messages.success(request, gettext("The link has been sent by e-mail."))
            else:
                messages.error(
                    request, gettext("The e-mail did not go out. Send the link yourself.")
                )
        return response

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        """Without a redirect: the session must not hold the link either."""
        context = self.admin_site.each_context(request) | {
            "title": _("Invitation link"),
            "current": self.key,
            "link": public_url(request) + reverse("portal:join", args=[obj.key]),
            "email": obj.email,
        }
        return TemplateResponse(request, "admin/invitation_link.html", context)

    @admin.action(description=_("Withdraw"))
    def withdraw(self, request: HttpRequest, rows: QuerySet[Invitation]) -> None:
        done = gettext("Withdrawn.")
        self.for_each(request, rows, lambda by, row: invitations.withdraw(by, row.pk), done)

    @admin.display(description=_("Invited by"), ordering="invited_by__user__username")
    def inviter(self, invitation: Invitation) -> str:
        return str(invitation.invited_by)

    @admin.display(description=_("Expires"), ordering="expires_at")
    def end(self, invitation: Invitation) -> str:
        return columns.time(invitation.expires_at)


@admin.register(Token, site=site)
class TokenAdmin(PortalAdmin[Token]):
    introduction = _("Members make their own tokens, under Tool access. You can revoke any.")
    actions = ["revoke"]
    list_display = ["label", "holder", "kind", "limits", "last_use", "made"]
    list_filter = [
        filters.filter_by("state", _("Status"), TOKEN_STATES, default="current"),
        filters.by_member(),
        filters.by_choice("kind", _("Kind"), Token.Kind.choices),
        filters.by_date("last_used_at", _("Used")),
    ]
    search_fields = ["label", "member__user__username"]
    readonly_fields = ["holder", "kind", "limits", "last_use", "made"]

    def visible(self, actor: Actor) -> QuerySet[Token]:
        return tokens.tokens_of(actor).select_related("member__user", "project")

    def complete(self, actor: Actor, rows: list[Token]) -> None:
        for token in rows:
            vars(token)["seen_by"] = actor

    @admin.display(description=_("Limits"))
    def limits(self, token: Token) -> str:
        context = {"token": token, "actor": vars(token)["seen_by"]}
        return render_to_string("site/_token_limits.html", context)

    def buttons(self, row: Token) -> list[str]:
        return [] if row.revoked_at else ["revoke"]

    @admin.action(description=_("Revoke…"))
    def revoke(self, request: HttpRequest, rows: QuerySet[Token]) -> HttpResponse | None:
        def name(token: Token) -> str:
            return f"{token} ({token.member})"

        says = [_("Whatever uses a revoked token loses its access at once. This cannot be undone.")]
        if page := ask(self, request, rows, button=_("Yes, revoke"), says=says.copy, name_of=name):
            return page
        done = gettext("Revoked.")
        self.for_each(request, rows, lambda by, row: tokens.revoke_token(by, row.pk), done)
        return None

    @admin.display(description=_("Member"), ordering="member__user__username")
    def holder(self, token: Token) -> str:
        return str(token.member)

    @admin.display(description=_("Last used"), ordering="last_used_at")
    def last_use(self, token: Token) -> str:
        if token.revoked_at:
            return gettext("Revoked")
        return columns.time(token.last_used_at) or gettext("Never used")

    @admin.display(description=_("Created"), ordering="created_at")
    def made(self, token: Token) -> str:
        return columns.time(token.created_at)
