from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import AbstractUser, Group
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from guardian.models import GroupObjectPermissionBase, UserObjectPermissionBase


class User(AbstractUser):
    # The language last chosen in the interface, for e-mail.
    language = models.CharField(max_length=8, default=settings.LANGUAGE_CODE)
    learn_from_coding = models.BooleanField(default=False)
    hide_metrics = models.BooleanField(default=False)


def _limit(default: int, least: int = 1, most: int = 10**6) -> "models.IntegerField[int, int]":
    return models.PositiveIntegerField(
        default=default, validators=[MinValueValidator(least), MaxValueValidator(most)]
    )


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
    )

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    member_group = models.OneToOneField(Group, models.PROTECT, related_name="+")
    admin_group = models.OneToOneField(Group, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    max_notes = _limit(1_000)
    max_personal_notes = _limit(200)
    max_followed_notes = _limit(5_000)
    max_topics = _limit(50)
    stale_after_days = _limit(90, most=36_500)
    full_recall_chars = _limit(24_000)
    session_chars = _limit(38_000, least=1_000, most=38_000)
    skeleton_chars = _limit(6_000, least=500)
    require_confirmation = models.BooleanField(default=False)
    quiet_seconds = _limit(180, most=86_400)

    # Whether admins have been told, so that they are told once.
    told_full = models.BooleanField(default=False)
    told_pins_overflow = models.BooleanField(default=False)

    # Caches are keyed by these. They are random, since a counter would repeat after a rollback.
    revision = models.UUIDField(default=uuid4)
    access_revision = models.UUIDField(default=uuid4)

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
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    # The row stays: history names it, and personal notes wait for its return.
    removed_at = models.DateTimeField(null=True, blank=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="member_once")]

    def __str__(self) -> str:
        return self.user.username

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN


class Invitation(models.Model):
    invited_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    label = models.CharField(max_length=60)
    role = models.CharField(max_length=10, choices=Member.Role)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Project(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="projects")
    slug = models.SlugField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "slug"], name="project_once")]

    def __str__(self) -> str:
        return self.slug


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
        return f"{self.kind.label}: {self.project}" if self.project_id else str(self.kind.label)

    def enters_run(self, member_id: int | None, project_id: int | None) -> bool:
        return self.owner_id in (None, member_id) and self.project_id in (None, project_id)

    def answers_to(self, other: "Scope") -> bool:
        """Whether pins in `other` bind notes here: they meet in some run, and not in private."""
        meet = None in (self.project_id, other.project_id) or self.project_id == other.project_id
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
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.AGENT)
    label = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)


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

    member = models.ForeignKey(Member, models.CASCADE, related_name="notifications")
    kind = models.CharField(max_length=20, choices=Kind)
    # No foreign key: notes lie in a higher layer.
    note_id = models.BigIntegerField(null=True, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["member"], condition=Q(read_at=None), name="unread")]

    def get_absolute_url(self) -> str:
        slug = self.member.workspace.slug
        if self.note_id:
            return reverse("portal:note", args=[slug, self.note_id])
        page = "portal:proposals" if self.kind == self.Kind.PROPOSAL else "portal:memory"
        return reverse(page, args=[slug])

    @property
    def url(self) -> str:
        return f"{settings.BASE_URL}{self.get_absolute_url()}"

    @property
    def is_read(self) -> bool:
        return self.read_at is not None
