from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from memoryportal.core.errors import NotFound
from memoryportal.site.forms import SetUpForm, SignUpForm
from memoryportal.site.pages import (
    LAST_WORKSPACE,
    error_page,
    memberships,
    refusals_shown_in,
    status_of,
)
from memoryportal.workspaces import first_run, invitations
from memoryportal.workspaces.models import Member, User


def home(request: HttpRequest) -> HttpResponse:
    mine = memberships(request)
    member = (
        mine.filter(workspace__slug=request.session.get(LAST_WORKSPACE)).first() or mine.first()
    )
    if member is None:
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
        return error_page(request, refusal.status, refusal.message)
    return render(request, "site/setup.html", {"form": form}, status=status_of(form))


@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    try:
        invitation = invitations.find(key)
        if request.method == "POST" and isinstance(request.user, User):
            return _welcome(request, invitations.accept(key, request.user))
        if form.is_valid():
            return _welcome(request, invitations.accept(key, _new_user(form)))
    except NotFound as refusal:
        return error_page(request, refusal.status, refusal.message)
    name = invitation.invited_by.workspace.name
    context = {"form": form, "invitation": invitation, "name": name}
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


def _new_user(form: SignUpForm) -> User:
    user = form.save(commit=False)
    user.language = translation.get_language() or settings.LANGUAGE_CODE
    return user


def _welcome(request: HttpRequest, member: Member) -> HttpResponse:
    login(request, member.user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("portal:memory", member.workspace.slug)
