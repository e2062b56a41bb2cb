"""Topics, and the names that lead to them. This is the part of topics that notes may use."""

import re

from django.conf import settings
from django.db import models, transaction
from django.utils import translation
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid
from memoryportal.core.prepared import prepared
from memoryportal.judge.words import fold
from memoryportal.workspaces.models import Workspace

NAME_LIMIT = limits.TOPIC_NAME
DESCRIPTION_LIMIT = limits.TOPIC_DESCRIPTION
INBOX = "inbox"
DEFAULT_TOPICS = {
    "working-rules": gettext_noop("Working rules"),
    "writing": gettext_noop("Writing"),
    "code": gettext_noop("Code"),
    "environment": gettext_noop("Environment"),
    "product-decisions": gettext_noop("Product decisions"),
    "people": gettext_noop("People"),
    "customer-rules": gettext_noop("Customer rules"),
    INBOX: gettext_noop("Inbox"),
}


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return re.sub(r"[\s_-]+", " ", fold(name)).strip()


def label_of(name: str) -> str:
    """The name in the reader's language. A team's own wording is never translated."""
    return gettext(name) if name in DEFAULT_TOPICS.values() else name


class TopicQuerySet(models.QuerySet["Topic"]):
    def named(self, workspace: Workspace, name: str) -> "Topic | None":
        """Find a topic by its present or a former name, in either language and any case."""
        if "\x00" in name:  # PostgreSQL cannot even look for it
            return None
        return next(iter(_named(workspace.pk, name_key(name))), None)

    def inbox(self, workspace: Workspace) -> "Topic":
        return _inbox(workspace.pk)[0]

    def open(self, workspace: Workspace, name: str, *, agent_made: bool = False) -> "Topic":
        if agent_made and self.filter(workspace=workspace).count() >= workspace.max_topics:
            raise Invalid(
                gettext("Agents can open no topic past %(limit)d. Use an existing one.")
                % {"limit": workspace.max_topics}
            )
        with transaction.atomic():
            topic = self.create(workspace=workspace, name=name, agent_made=agent_made)
            topic.answer_to(name)
        return topic

    def create_defaults(self, workspace: Workspace) -> None:
        for key, name in DEFAULT_TOPICS.items():
            topic = self.create(
                workspace=workspace, name=name, default_keys=[key], is_inbox=key == INBOX
            )
            for spelling in topic.spellings:
                topic.answer_to(spelling)


class Topic(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="topics")
    name = models.CharField(_("Name"), max_length=NAME_LIMIT)
    description = models.CharField(_("Description"), max_length=DESCRIPTION_LIMIT, blank=True)
    # The default topics that this one is or has absorbed. The model is trained on those.
    default_keys = models.JSONField(default=list)
    # When it was renamed to something else. Earlier notes no longer show what belongs here.
    examples_since = models.DateTimeField(null=True, blank=True)
    is_inbox = models.BooleanField(default=False)
    agent_made = models.BooleanField(_("Opened by an agent"), default=False)

    objects = TopicQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("topic"), _("topics")
        ordering = ["is_inbox", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace"], condition=models.Q(is_inbox=True), name="one_inbox"
            )
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return label_of(self.name)

    @property
    def spellings(self) -> set[str]:
        """The present name in each language."""
        labels = set()
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                labels.add(self.label)
        return labels

    def answer_to(self, name: str) -> None:
        if not (key := name_key(name)):
            raise Invalid(gettext("A topic's name needs a letter or a digit."), field="name")
        TopicName.objects.update_or_create(
            workspace_id=self.workspace_id, key=key, defaults={"topic": self}
        )


class TopicName(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="names")
    key = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="topic_name_once")]


@prepared
def _named(workspace_id: int, key: str) -> models.QuerySet[Topic]:
    return Topic.objects.filter(names__workspace=workspace_id, names__key=key)


@prepared
def _inbox(workspace_id: int) -> models.QuerySet[Topic]:
    return Topic.objects.filter(workspace=workspace_id, is_inbox=True)
