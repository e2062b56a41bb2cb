from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.core import limits
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Scope
from notes.models.note import Note
from notes.models.runs import Run


class Event(models.TextChoices):
    CREATED = "created", _("Created")
    EDITED = "edited", _("Text edited")
    AMENDED = "amended", _("Kind or rationale edited")
    PATHS_SET = "paths_set", _("Paths changed")
    END_SET = "end_set", _("End changed")
    PLACED = "placed", _("Moved under another heading or file")
    MOVED = "moved", _("Moved to another topic")
    RESCOPED = "rescoped", _("Moved to another scope")
    FILED = "filed", _("Filed under a topic")
    GUESSED = "guessed", _("Kind guessed")
    PINNED = "pinned", _("Pinned")
    UNPINNED = "unpinned", _("Unpinned")
    CONFIRMED = "confirmed", _("Confirmed")
    REPEATED = "repeated", _("Said again")
    MERGED = "merged", _("Merged into a note that says the same")
    SUPERSEDED = "superseded", _("Superseded")
    SHARED = "shared", _("Shared with the team")
    ARCHIVED = "archived", _("Archived")
    SHELVED = "shelved", _("Archived with its project")
    EXPIRED = "expired", _("Archived as expired")
    RESTORED = "restored", _("Restored")
    STALE = "stale", _("Became stale")
    APPROVED = "approved", _("Approved")
    CLEARED = "cleared", _("Checked against the pinned notes")
    RELEASED = "released", _("Released without waiting for the check")
    REOPENED = "reopened", _("Sent to be checked again")
    CONFLICTED = "conflicted", _("Found to contradict a pinned note")
    FLAGGED = "flagged", _("Contradicted by another note")
    KEPT = "kept", _("Kept in a conflict")
    DELETED = "deleted", _("Deleted permanently")


class Attribution(models.Model):
    class By(models.TextChoices):
        PERSON = "person", _("Person")
        AGENT = "agent", _("Agent")
        PORTAL = "portal", _("Memory Portal")

    writer = models.CharField(_("Made by"), max_length=8, choices=By, default=By.PORTAL)
    member = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+", db_index=False)
    client = models.CharField(max_length=60, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def author(self) -> str:
        if self.writer == self.By.AGENT:
            names = {"client": self.client, "name": self.member}
            return gettext("%(client)s, an agent of %(name)s") % names
        if self.member:
            return f"{self.member} ({self.client})" if self.client else str(self.member)
        return "Memory Portal"

    @classmethod
    def fields_for(cls, actor: Actor | None) -> dict[str, Any]:
        if actor is None:
            return {}
        writer = cls.By.PERSON if actor.is_person else cls.By.AGENT
        return {"writer": writer, "member": actor.member, "client": actor.client}


class Source(Attribution):
    """One occasion on which the note was said."""

    class Channel(models.TextChoices):
        CHAT = "chat", _("Chat")
        CODING = "coding", _("Coding session")
        RUN = "run", _("End of a run")
        CARD = "card", _("Card")
        FILE = "file", _("File")

    # Where learning hears people themselves.
    SPOKEN = (Channel.CHAT, Channel.CODING, Channel.CARD)
    QUOTE_LIMIT = limits.QUOTE
    PLACE_LIMIT = limits.PLACE

    note = models.ForeignKey(Note, models.CASCADE, related_name="sources")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="sources")
    quote = models.TextField(blank=True)
    dictated = models.BooleanField(default=False)
    # Where it was learned or brought in from: see `Origin`. Blank when it was simply posted.
    channel = models.CharField(max_length=6, choices=Channel, blank=True)
    place = models.CharField(max_length=PLACE_LIMIT, blank=True)
    spot = models.CharField(max_length=PLACE_LIMIT, blank=True)
    url = models.CharField(max_length=PLACE_LIMIT, blank=True)
    # The paraphrase that this source came with. Deleting it takes the source along.
    via = models.ForeignKey(Note, models.CASCADE, null=True, related_name="+")
    # Digests of the request's Idempotency-Key and of its content.
    retry_key = models.CharField(max_length=64, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["retry_key"], name="source_by_retry_key")]

    @property
    def is_speech(self) -> bool:
        return self.dictated or self.channel not in ("", self.Channel.FILE)

    def quote_for(self, member: Member) -> str:
        """What a person said may hold more than the note does, and that is theirs alone."""
        return "" if self.is_speech and self.member_id != member.pk else self.quote

    @property
    def label(self) -> str:
        if self.channel == self.Channel.RUN:
            return ""
        joint = ":" if self.channel == self.Channel.FILE else " · "
        return joint.join(filter(None, (self.place, self.spot)))


class NoteEvent(Attribution):
    note = models.ForeignKey(Note, models.CASCADE, related_name="events")
    kind = models.CharField(_("Change"), max_length=12, choices=Event)
    # The note's status afterwards, and the fields whose earlier value is kept here.
    # Version 0.1.0 recorded neither.
    status = models.CharField(max_length=12, blank=True)
    changed = models.JSONField(default=list)
    # The entry exists only for those who may see this note too.
    other = models.ForeignKey(Note, models.SET_NULL, null=True, related_name="+")
    earlier_text = models.TextField(blank=True)
    earlier_rationale = models.TextField(blank=True)
    earlier_kind = models.CharField(max_length=12, blank=True)
    earlier_topic = models.CharField(max_length=60, blank=True)
    earlier_section = models.TextField(blank=True)
    earlier_scope = models.ForeignKey(
        Scope, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    earlier_paths = models.JSONField(default=list)
    # Set when the note is put away, so that undoing that returns it to where it was.
    earlier_status = models.CharField(max_length=12, blank=True)
    earlier_expires_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        verbose_name, verbose_name_plural = _("change"), _("changes")

    @classmethod
    def by(cls, actor: Actor | None, **fields: Any) -> "NoteEvent":
        changed = [name.removeprefix("earlier_") for name in fields if name.startswith("earlier_")]
        status = fields["note"].status if "note" in fields else ""
        return cls(**cls.fields_for(actor), status=status, changed=changed, **fields)
