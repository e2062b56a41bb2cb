from functools import cached_property
from uuid import uuid4
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib.auth.models import AbstractUser, Group
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, validate_domain_name
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from guardian.models import GroupObjectPermissionBase, UserObjectPermissionBase


class User(AbstractUser):
    # The language last chosen in the interface, for e-mail.
    language = models.CharField(max_length=8, default=settings.LANGUAGE_CODE)
    learn_from_coding = models.BooleanField(default=False)
    hide_metrics = models.BooleanField(default=False)
    # The operator or the sign-in provider gave this address, so it may lead to the account.
    email_is_vouched_for = models.BooleanField(default=False)


def _limit(
    label: StrOrPromise, default: int, least: int = 1, most: int = 10**6
) -> "models.IntegerField[int, int]":
    return models.PositiveIntegerField(
        label, default=default, validators=[MinValueValidator(least), MaxValueValidator(most)]
    )


def domains_in(text: str) -> set[str]:
    return {domain.lstrip("@") for domain in text.lower().replace(",", " ").split()}


def validate_domains(text: str) -> None:
    for domain in domains_in(text):
        validate_domain_name(domain)


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Name a time zone, such as Europe/Istanbul or UTC."))


class Workspace(models.Model):
    SETTINGS = (
        "max_notes",
        "max_personal_notes",
        "max_followed_notes",
        "max_topics",
        "stale_after_days",
        "full_recall_chars",
        "session_chars",
        "skeleton_chars",
        "require_confirmation",
        "quiet_seconds",
        "time_zone",
        "join_domains",
    )

    slug = models.SlugField(unique=True)
    name = models.CharField(_("Workspace name"), max_length=100)
    member_group = models.OneToOneField(Group, models.PROTECT, related_name="+")
    admin_group = models.OneToOneField(Group, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    is_demo = models.BooleanField(default=False)

    max_notes = _limit(_("Most notes"), 1_000)
    max_personal_notes = _limit(_("Most personal notes for one member"), 200)
    max_followed_notes = _limit(_("Most notes that follow files"), 5_000)
    max_topics = _limit(_("Most topics"), 50)
    stale_after_days = _limit(_("Days until a note is stale"), 90, most=36_500)
    full_recall_chars = _limit(_("Characters given in full"), 24_000)
    session_chars = _limit(
        _("Characters at a coding session's start"), 38_000, least=1_000, most=38_000
    )
    skeleton_chars = _limit(_("Characters in the skeleton"), 6_000, least=500)
    require_confirmation = models.BooleanField(_("Require confirmation"), default=False)
    quiet_seconds = _limit(_("Seconds until a chat or card is quiet"), 180, most=86_400)
    time_zone = models.CharField(
        _("Time zone"), max_length=64, default="UTC", validators=[validate_time_zone]
    )
    join_domains = models.CharField(
        _("E-mail domains that may join"), max_length=500, blank=True, validators=[validate_domains]
    )

    # Whether admins have been told, so that they are told once.
    told_full = models.BooleanField(default=False)
    told_pins_overflow = models.BooleanField(default=False)

    # Caches are keyed by these. They are random, since a counter would repeat after a rollback.
    revision = models.UUIDField(default=uuid4)
    access_revision = models.UUIDField(default=uuid4)
    # Rises with each change, and stamps the notes that it writes. See `notes.mirrors`.
    last_change = models.BigIntegerField(default=0)
    # New when notes went without leaving a stamp: after a permanent deletion or a restore.
    epoch = models.UUIDField(default=uuid4)

    class Meta:
        verbose_name = _("workspace")

    def __str__(self) -> str:
        return self.name


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> "MemberQuerySet":
        return self.filter(removed_at=None, user__is_active=True)


class Member(models.Model):
    class Role(models.TextChoices):
        MEMBER = "member", _("Member")
        ADMIN = "admin", _("Admin")

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(_("Role"), max_length=10, choices=Role, default=Role.MEMBER)
    # The row stays: history names it, and personal notes wait for its return.
    removed_at = models.DateTimeField(null=True, blank=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("member"), _("members")
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="member_once")]

    def __str__(self) -> str:
        return self.user.username

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN


class Invitation(models.Model):
    invited_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    label = models.CharField(_("Who it is for"), max_length=60)
    role = models.CharField(_("Role"), max_length=10, choices=Member.Role)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        verbose_name, verbose_name_plural = _("invitation"), _("invitations")

    def __str__(self) -> str:
        return self.label


class Project(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="projects")
    name = models.CharField(_("Name"), max_length=100, blank=True)
    slug = models.SlugField(_("Short name"))
    # Repositories and vaults go on using these.
    former_slugs = models.JSONField(default=list, blank=True)
    # Guardian's grants on its shared scope say to whom.
    restricted = models.BooleanField(_("Restricted"), default=False)
    archived_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("project"), _("projects")
        constraints = [models.UniqueConstraint(fields=["workspace", "slug"], name="project_once")]

    def __str__(self) -> str:
        return self.slug

    @property
    def label(self) -> str:
        return self.name or self.slug

    @property
    def is_archived(self) -> bool:
        return self.archived_at is not None

    def goes_by(self, slug: str) -> bool:
        return slug.strip().lower() in (self.slug, *self.former_slugs)


class ScopeKind(models.TextChoices):
    WORKSPACE = "workspace", _("Workspace")
    PROJECT = "project", _("Project")
    PERSONAL = "personal", _("Personal")


class Scope(models.Model):
    """Where notes live and permissions attach: shared or one member's, for all projects or one."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="scopes")
    owner = models.ForeignKey(Member, models.CASCADE, null=True, related_name="scopes")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="scopes")
    last_run_at = models.DateTimeField(null=True)
    # The first run after a long pause. Staleness is counted from here.
    resumed_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ("view", "change")
        constraints = [
            models.UniqueConstraint(
                "workspace",
                Coalesce("owner", 0, output_field=models.BigIntegerField()),
                Coalesce("project", 0, output_field=models.BigIntegerField()),
                name="scope_once",
            )
        ]

    @property
    def is_personal(self) -> bool:
        return self.owner_id is not None

    @property
    def kind(self) -> ScopeKind:
        if self.is_personal:
            return ScopeKind.PERSONAL
        return ScopeKind.PROJECT if self.project_id else ScopeKind.WORKSPACE

    @property
    def label(self) -> str:
        return f"{self.kind.label}: {self.project.label}" if self.project else str(self.kind.label)

    @property
    def is_restricted(self) -> bool:
        return not self.is_personal and bool(self.project and self.project.restricted)

    @property
    def is_hidden_from_some(self) -> bool:
        return self.is_personal or self.is_restricted

    @cached_property
    def chosen_ids(self) -> set[int]:
        """The members to whom it is restricted."""
        granted = Member.objects.filter(user__scopeuserpermission__content_object=self)
        return set(granted.filter(workspace=self.workspace_id).values_list("pk", flat=True))

    def enters_run(self, member_id: int | None, project_id: int | None) -> bool:
        return self.owner_id in (None, member_id) and self.project_id in (None, project_id)

    def answers_to(self, other: "Scope") -> bool:
        """Whether pins in `other` bind notes here: they meet in some run, and not in secret."""
        meet = None in (self.project_id, other.project_id) or self.project_id == other.project_id
        if other.is_restricted:
            return meet and (self == other or self.owner_id in other.chosen_ids)
        return meet and other.owner_id in (None, self.owner_id)


class ScopeUserPermission(UserObjectPermissionBase):
    content_object = models.ForeignKey(Scope, models.CASCADE)


class ScopeGroupPermission(GroupObjectPermissionBase):
    content_object = models.ForeignKey(Scope, models.CASCADE)


class Token(models.Model):
    class Kind(models.TextChoices):
        AGENT = "agent", _("Agent")
        PERSON = "person", _("Person")
        INTEGRATION = "integration", _("Integration")

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    kind = models.CharField(_("Kind"), max_length=12, choices=Kind, default=Kind.AGENT)
    label = models.CharField(_("Label"), max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    read_only = models.BooleanField(default=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    # For one that a client got by OAuth and renews by itself: the address that it is meant for.
    resource = models.CharField(max_length=300, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("token"), _("tokens")

    def __str__(self) -> str:
        return self.label

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Change(models.Model):
    """Who changed what, for everything but notes, which have events of their own."""

    class Kind(models.TextChoices):
        ADDED = "added", _("Added")
        EDITED = "edited", _("Edited")
        CARD_EDITED = "card_edited", _("Card edited")
        MERGED = "merged", _("Merged into another")
        DELETED = "deleted", _("Deleted")
        ARCHIVED = "archived", _("Archived")
        RESTORED = "restored", _("Restored")
        REMOVED = "removed", _("Removed")
        REVOKED = "revoked", _("Revoked")
        ERASED = "erased", _("Personal data erased")

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="changes")
    # None if it was done on the server's command line.
    member = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    client = models.CharField(max_length=60, blank=True)
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(_("Change"), max_length=12, choices=Kind)
    # A model's label, a row's id, and what the row was called. It may be gone by now.
    subject = models.CharField(max_length=40)
    subject_id = models.BigIntegerField()
    name = models.CharField(max_length=150)
    # The project that the row belonged to. Only those who see it see this entry.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    # Each field's value before and after.
    differences = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()
        verbose_name, verbose_name_plural = _("change"), _("changes")


class Notification(models.Model):
    """Holds no note text, so it cannot outlive a deletion or leak through e-mail."""

    class Kind(models.TextChoices):
        CONFLICT = "conflict", _("A note contradicts a pinned note. Decide which one holds.")
        MEMORY_FULL = "memory_full", _("Memory is full. Archive notes to make room for new ones.")
        PINS_OVERFLOW = "pins_overflow", _("The pinned notes no longer fit the skeleton.")
        NO_ROOM = "no_room", _("A note went to the archive because memory is full.")
        PROPOSAL = "proposal", _("A member proposes a note for sharing.")
        ACCEPTED = "accepted", _("The note that you proposed is now shared.")
        DECLINED = "declined", _("The note that you proposed stays personal.")
        PROPOSAL_ENDED = (
            "proposal_ended",
            _("The note that you proposed has changed, so the proposal has ended."),
        )
        TOO_LONG = (
            "too_long",
            _("Something you asked to have remembered is too long for a note. Say it in parts."),
        )
        HELD_SECRET = (
            "held_secret",
            _("Something you asked to have remembered seemed to hold a secret, and was not kept."),
        )
        NOT_LASTING = (
            "not_lasting",
            _("Something you asked to have remembered did not read as lasting. Add it by hand."),
        )
        PUT_AWAY = (
            "put_away",
            _("Something you asked to have remembered is in the archive. Restore it if it holds."),
        )
        NOT_WITHDRAWN = (
            "not_withdrawn",
            _("You took something back, but its note is not yours alone to change. It stays."),
        )
        NO_PROJECT = (
            "no_project",
            _("Something you asked to have remembered is for a project that is closed to you."),
        )
        STALE = "stale", _("Some notes have gone stale. Approve those that still hold.")
        MEMBER_REMOVED = "member_removed", _("A member has been removed from the workspace.")
        YOU_WERE_REMOVED = "you_were_removed", _("You have been removed from the workspace.")

    member = models.ForeignKey(Member, models.CASCADE, related_name="notifications")
    kind = models.CharField(max_length=20, choices=Kind)
    # No foreign key: notes lie in a higher layer.
    note_id = models.BigIntegerField(null=True, db_index=True)
    # The name of the member whom it is about.
    about = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["member"], condition=Q(read_at=None), name="unread")]

    def get_absolute_url(self) -> str:
        slug = self.member.workspace.slug
        if self.note_id:
            return reverse("portal:note", args=[slug, self.note_id])
        if self.kind == self.Kind.YOU_WERE_REMOVED:
            return reverse("portal:index")
        pages = {self.Kind.PROPOSAL: "proposals", self.Kind.MEMBER_REMOVED: "members"}
        query = {"view": "list", "status": "stale"} if self.kind == self.Kind.STALE else None
        return reverse(
            f"portal:{pages.get(self.Kind(self.kind), 'memory')}", args=[slug], query=query
        )

    @property
    def message(self) -> str:
        """With what tells it from others of its kind."""
        detail = f"#{self.note_id}" if self.note_id else self.about
        return f"{self.get_kind_display()} ({detail})" if detail else self.get_kind_display()

    @property
    def url(self) -> str:
        return f"{settings.BASE_URL}{self.get_absolute_url()}"

    @property
    def is_read(self) -> bool:
        return self.read_at is not None


class Allowance(models.Model):
    """How much of a rate limit is used in its present window."""

    key = models.CharField(max_length=40, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    # In seconds since 1970.
    ends = models.FloatField(default=0)

    class Meta:
        default_permissions = ()
