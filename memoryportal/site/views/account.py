from django.conf import settings
from django.contrib import messages
from django.contrib.auth import authenticate, login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from memoryportal.core.errors import NotFound
from memoryportal.core.text import mended
from memoryportal.site.forms import SetUpForm, SignUpForm
from memoryportal.site.pages import (
    error_page,
    last_used,
    refusals_shown_in,
    status_of,
)
from memoryportal.site.sign_in import admit
from memoryportal.workspaces import first_run, invitations
from memoryportal.workspaces.models import Member, Notification, User
from memoryportal.workspaces.notifications import settle


def home(request: HttpRequest) -> HttpResponse:
    told = Notification.objects.filter(
        member__user=request.user.pk, kind=Notification.Kind.YOU_WERE_REMOVED, read_at=None
    )
    for name in told.values_list("member__workspace__name", flat=True):
        messages.error(request, _("You have been removed from %(name)s.") % {"name": name})
    settle(pk__in=told)
    if not (member := last_used(request)):
        return render(request, "site/no_workspace.html")
    return redirect("portal:memory", member.workspace.slug)


@never_cache
def set_up(request: HttpRequest, key: str) -> HttpResponse:
    form = SetUpForm(request.POST or None)
    try:
        first_run.require_open(key)
        if form.is_valid():
            with refusals_shown_in(form):
                name = form.cleaned_data["workspace"]
                return _welcome(request, first_run.set_up(key, _new_user(form), name))
    except NotFound as refusal:
        return _spent(request, refusal)
    return render(request, "site/setup.html", {"form": form}, status=status_of(form))


@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    try:
        invitation = invitations.find(key)
        if request.method == "POST" and isinstance(request.user, User):
            return _welcome(request, invitations.accept(key, request.user))
        if settings.USES_PASSWORDS and form.is_valid():
            return _welcome(request, invitations.accept(key, _new_user(form)))
    except NotFound as refusal:
        return _spent(request, refusal)
    name = invitation.invited_by.workspace.name
    context = {"form": form, "invitation": invitation, "name": name}
    context["is_needless"] = isinstance(request.user, User) and invitations.needless_for(
        invitation, request.user
    )
    return render(request, "site/join.html", context, status=status_of(form))


def change_password(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("portal:index")
    return render(request, "site/password.html", {"form": form}, status=status_of(form))


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    language = request.POST.get("language")
    if language in dict(settings.LANGUAGES) and request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(language=language)
    return set_language(request)


def _spent(request: HttpRequest, refusal: NotFound) -> HttpResponse:
    """The second click of a double click finds the link used, by the first."""
    if request.method == "POST":
        name, password = request.POST.get("username"), request.POST.get("password1")
        if name and (user := authenticate(request, username=mended(name), password=password)):
            login(request, user)
            return redirect("portal:index")
    return error_page(request, refusal.status, refusal.for_people)


def _new_user(form: SignUpForm) -> User:
    user = form.save(commit=False)
    user.language = translation.get_language() or settings.LANGUAGE_CODE
    return user


def _welcome(request: HttpRequest, member: Member) -> HttpResponse:
    admit(request, member.user)
    return redirect("portal:memory", member.workspace.slug)
