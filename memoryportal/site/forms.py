from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UserCreationForm
from django.utils.translation import gettext_lazy as _

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import ActorForm
from memoryportal.workspaces.models import Token, User

EMAIL_HELP = _("Optional. For notifications and a forgotten password, if the portal sends e-mail.")
PROJECT_HELP = _("With one, it reads what a run there gets, and changes only that project.")
PASSWORD_HELP = _("At least 8 characters, and not a common one.")


class SignInForm(AuthenticationForm):
    """Unlike the admin's own, it does not ask for staff status."""


class SignUpForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "", "email": EMAIL_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus", None)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class SetUpForm(SignUpForm):
    workspace = forms.CharField(
        label=_("Workspace name"), max_length=100, help_text=_("Your team or company.")
    )
    field_order = ["workspace"]


class EmailForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), required=False, help_text=EMAIL_HELP)


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address"),
        widget=forms.EmailInput({"autocomplete": "email", "autofocus": True}),
    )


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class TokenForm(ActorForm):
    label = forms.CharField(
        label=_("Label"), help_text=_("The tool or machine that will use it, such as “laptop”.")
    )
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=Token.Kind.choices,
        help_text=_(
            "An agent token cannot change pinned notes. A person token acts with your own rights:"
            " keep it for your scripts, and never give it to an agent."
        ),
    )
    days = forms.IntegerField(
        label=_("Days until it expires"), required=False, help_text=_("Leave empty for no end.")
    )
    project = forms.CharField(label=_("Project"), required=False, help_text=PROJECT_HELP)
    read_only = forms.BooleanField(label=_("Read-only"), required=False)

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        kinds = [k for k in Token.Kind if actor.is_admin or k != Token.Kind.INTEGRATION]
        self.offer("kind", [(kind.value, kind.label) for kind in kinds])
        self.offer("project", [("", _("All projects")), *self.project_choices()])


class ConsentForm(forms.Form):
    place = forms.ChoiceField(label=_("Where"))
    read_only = forms.BooleanField(label=_("Read-only"), required=False)

    def __init__(self, actors: list[Actor], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._places: dict[str, tuple[Actor, str | None]] = {}
        choices = []
        for actor in actors:
            for project in (None, *actor.projects):
                key = f"{actor.workspace.slug}/{project}" if project else actor.workspace.slug
                self._places[key] = actor, project.slug if project else None
                where = project.label if project else _("All projects")
                choices.append((key, f"{actor.workspace.name}: {where}"))
        self.fields["place"].choices = choices  # type: ignore[attr-defined]

    def clean_place(self) -> tuple[Actor, str | None]:
        return self._places[self.cleaned_data["place"]]


class EraseForm(forms.Form):
    username = forms.CharField(label=_("Type your user name to confirm"))
    close_account = forms.BooleanField(
        label=_("Also leave every workspace and close my account"), required=False
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._user = user

    def clean_username(self) -> None:
        if self.cleaned_data["username"] != self._user.username:
            raise forms.ValidationError(_("That is not your user name."))
