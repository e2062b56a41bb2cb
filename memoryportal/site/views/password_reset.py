from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from memoryportal.background import password_reset
from memoryportal.site import lockout
from memoryportal.site.forms import ForgottenPasswordForm, NewPasswordForm
from memoryportal.site.pages import status_of


@never_cache
def ask(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_EMAIL:
        return render(request, "site/reset/no_email.html")
    form = ForgottenPasswordForm(request.POST or None)
    if form.is_valid():
        email = form.cleaned_data["email"]
        if lockout.admit(request, f"reset {email.lower()}"):
            password_reset.request_link(email)
        return redirect("portal:password_reset_done")
    return render(request, "site/reset/ask.html", {"form": form}, status=status_of(form))


def sent(request: HttpRequest) -> HttpResponse:
    return render(request, "site/reset/sent.html")


class Choose(PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "site/reset/choose.html"
    success_url = reverse_lazy("portal:login")

    def form_valid(self, form: Any) -> HttpResponse:
        lockout.unlock(form.user)
        messages.success(self.request, _("Your password has been changed."))
        return super().form_valid(form)
