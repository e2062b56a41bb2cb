from collections.abc import Iterator, Sequence
from typing import Any

from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Length
from django.db.models.lookups import Range
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.core import limits
from memoryportal.core.text import digest
from memoryportal.judge.words import fold
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Scope, ScopeUserPermission, Workspace
from notes.models.stamps import StampField, stamp
from topics.models import Topic


class Kind(models.TextChoices):
    RULE = "rule", _("rule")
    FACT = "fact", _("fact")
    LESSON = "lesson", _("lesson")
    DECISION = "decision", _("decision")
    CONSTRAINT = "constraint", _("constraint")
    REFERENCE = "reference", _("reference")


class Status(models.TextChoices):
    ACTIVE = "active", _("Active")
    CHECKING = "checking", _("Checking")
    CONFLICTED = "conflicted", _("In conflict")
    STALE = "stale", _("Stale")
    SUPERSEDED = "superseded", _("Superseded")
    ARCHIVED = "archived", _("Archived")


class FiledBy(models.TextChoices):
    NOBODY = "nobody"
    MODEL = "model"
    AGENT = "agent"
    PERSON = "person"


class Joint(models.TextChoices):
    """How a note hangs on the one before it in its file. Such notes travel together."""

    TEXT = "text"
    STEP = "step"


class NoteQuerySet(models.QuerySet["Note"]):
    def update(self, **values: Any) -> int:
        if not values or not values.keys() <= Note.USAGE:
            values["stamp"] = stamp(f"{Note._meta.db_table}.workspace_id")
        return super().update(**values)

    def touch(self) -> None:
        """Something that is shown or searched with these notes has changed."""
        self.update()

    def visible_to(self, actor: Actor) -> "NoteQuerySet":
        return self.filter(scope__in=list(actor.scopes))

    def in_order_of(self, note_ids: Sequence[int], *, at_once: int = 16) -> Iterator["Note"]:
        """For a caller that will probably stop after the first few."""
        start = 0
        while ids := note_ids[start : 2 * start + at_once]:
            found = {note.pk: note for note in self.filter(pk__in=ids)}
            yield from (found[pk] for pk in ids if pk in found)
            start += len(ids)

    def in_detail(self) -> "NoteQuerySet":
        return self.select_related("workspace", "scope__project", "topic")

    def active(self) -> "NoteQuerySet":
        return self.filter(status=Status.ACTIVE).exclude(expires_at__lte=timezone.now())

    def live(self) -> "NoteQuerySet":
        return self.filter(status__in=Note.LIVE)

    def pins_over(self, scope: Scope) -> "NoteQuerySet":
        """The pins that a note in `scope` must not contradict. See `Scope.answers_to`."""
        binding = Q(scope__owner=None) | Q(scope__owner=scope.owner_id)
        if scope.project_id:
            binding &= Q(scope__project=None) | Q(scope__project=scope.project_id)
        secret = Q(scope__owner=None, scope__project__restricted=True) & ~Q(scope=scope.pk)
        if scope.owner_id:
            chosen = ScopeUserPermission.objects.filter(user__memberships=scope.owner_id)
            secret &= ~Q(scope__in=chosen.values("content_object"))
        binding &= ~secret
        # Compared with a value, or SQLite would not use that column of the index.
        return self.active().filter(binding, workspace=scope.workspace_id, pinned=Value(True))


class Note(models.Model):
    TEXT_LIMIT = limits.TEXT
    RATIONALE_LIMIT = limits.RATIONALE
    SECTION_LIMIT = limits.SECTION
    # In runs or on the way there, and so under the ceiling; and put away.
    LIVE = COUNTED = (Status.ACTIVE, Status.CHECKING, Status.CONFLICTED)
    RETIRED = (Status.SUPERSEDED, Status.ARCHIVED)
    # No change to the note, so they leave no stamp.
    USAGE = frozenset({"run_count", "last_run_at", "fresh_at"})

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="notes", db_index=False)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="notes", db_index=False)
    topic = models.ForeignKey(Topic, models.RESTRICT, related_name="notes")
    filed_by = models.CharField(max_length=8, choices=FiledBy, default=FiledBy.NOBODY)

    text = models.TextField()
    fingerprint = models.CharField(max_length=64)
    rationale = models.TextField(blank=True)
    # Its section, text and rationale without case or diacritics, for the admin's search.
    folded = models.TextField(blank=True)
    kind = models.CharField(_("Kind"), max_length=12, choices=Kind, default=Kind.FACT)
    # If not, the kind is the model's guess, or the default until it has guessed.
    kind_stated = models.BooleanField(default=False)
    # Counts changes to what it says. Filing is none, so the model outdates no edit by that.
    version = models.PositiveIntegerField(default=1)

    # Globs as in .gitignore. With any, the note applies to those files only.
    paths = models.JSONField(default=list, blank=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    # For a note that came from a file: its place there, and the headings above it.
    file = models.CharField(max_length=500, blank=True)
    position = models.PositiveIntegerField(default=0)
    section = models.TextField(blank=True)
    joint = models.CharField(max_length=4, choices=Joint, blank=True)
    # The file is one that coding agents load, such as AGENTS.md.
    instructs = models.BooleanField(default=False)
    # Checksums of its lines there. Blank once it says something else.
    line_marks = models.TextField(blank=True)
    # What the file last said, which tells an edit there from an edit here.
    filed_wording = models.CharField(max_length=64, blank=True)
    filed_paths = models.JSONField(default=list, blank=True)
    # The repository whose file it follows.
    follows = models.CharField(max_length=500, blank=True)

    status = models.CharField(_("Status"), max_length=12, choices=Status, default=Status.ACTIVE)
    by_agent = models.BooleanField(default=True)
    pinned = models.BooleanField(default=False)
    # Pinned on a person's word that only an agent vouches for.
    dictated = models.BooleanField(default=False)
    confirmed = models.BooleanField(default=False)
    # A person archived or rejected it, so an agent cannot bring the same words back.
    dismissed = models.BooleanField(default=False)
    # A person restored it, so the model does not merge or supersede it again.
    kept_apart = models.BooleanField(default=False)

    # The note to supersede as soon as this one is active.
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replacements")
    superseded_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="supersedes")
    # Superseded because it says the same as `superseded_by`.
    merged = models.BooleanField(default=False)

    # The id of the last event that runs must hear of. Ids rise under the workspace's lock.
    serial = models.BigIntegerField(default=0)
    stamp = StampField(default=0, editable=False)
    # When a person last said, approved or restored it.
    taught_at = models.DateTimeField(null=True)

    run_count = models.PositiveIntegerField(_("Runs"), default=0)
    last_run_at = models.DateTimeField(_("Last used"), null=True)
    # The staleness clock: restarted by entering a run and by a person's approval.
    fresh_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)
    written_at = models.DateTimeField(_("Written"), default=timezone.now)

    objects = NoteQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name, verbose_name_plural = _("note"), _("notes")
        indexes = [
            models.Index(
                fields=["workspace", "status", "pinned", "follows"], name="note_by_workspace"
            ),
            models.Index(fields=["workspace", "stamp"], name="note_by_stamp"),
            models.Index(fields=["scope", "fingerprint"], name="note_by_text"),
            models.Index(fields=["scope", "status", "topic"], name="note_by_scope"),
            models.Index(
                fields=["expires_at"], condition=Q(expires_at__isnull=False), name="note_by_end"
            ),
        ]
        constraints = [
            # SQLite ignores max_length.
            models.CheckConstraint(condition=Range(Length("text"), (1, 500)), name="note_length"),
            models.CheckConstraint(condition=Q(status__in=Status.values), name="note_status"),
            models.CheckConstraint(condition=Q(kind__in=Kind.values), name="note_kind"),
        ]

    def __str__(self) -> str:
        return gettext("Note %(id)s") % {"id": self.pk}

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded = fold("\n".join([self.section, self.text, self.rationale]))
        if fields := kwargs.get("update_fields"):
            kwargs["update_fields"] = [*fields, "stamp"]
        super().save(*args, **kwargs)

    @property
    def pinned_by_hand(self) -> bool:
        return self.pinned and not self.dictated

    @property
    def is_retired(self) -> bool:
        return self.status in self.RETIRED

    @property
    def has_ended(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def mirrors_a_file(self) -> bool:
        """A run needs it where it stands, so the model neither merges nor supersedes it."""
        return self.instructs or bool(self.joint)

    def set_text(self, text: str) -> None:
        self.text = text
        self.fingerprint = self.fingerprint_of(text)
        self.written_at = self.fresh_at = timezone.now()

    @staticmethod
    def fingerprint_of(text: str) -> str:
        """Equal for identical texts, whatever their spacing, opening capital or full stop."""
        plain = " ".join(text.split()).removesuffix(".")
        return digest(plain[:1].lower() + plain[1:])


class Embedding(models.Model):
    """A note's meaning as float32 numbers. Kept apart, so that reading notes stays light."""

    note = models.OneToOneField(Note, models.CASCADE, primary_key=True)
    vector = models.BinaryField()
    space = models.CharField(max_length=16)


class Proposal(models.Model):
    """A personal note offered for sharing. Admins see these fields and not the note itself."""

    note = models.OneToOneField(Note, models.CASCADE, related_name="+")
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+")
    text = models.TextField()
    kind = models.CharField(max_length=12, choices=Kind)
    rationale = models.TextField(blank=True)
    resources = models.JSONField(default=list)
    section = models.TextField(blank=True)
    paths = models.JSONField(default=list)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name, verbose_name_plural = _("proposal"), _("proposals")

    def __str__(self) -> str:
        return gettext("Proposal %(id)s") % {"id": self.pk}


class DeletedNote(models.Model):
    """All that remains after permanent deletion, so that copies elsewhere can follow."""

    id = models.BigIntegerField(primary_key=True)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+")
    deleted_at = models.DateTimeField(auto_now_add=True)
