from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from memoryportal.core.serializers import Output
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Notification, Token


class NotificationSerializer(Output):
    id = IntegerField()
    kind = ChoiceField(Notification.Kind.values)
    message = CharField()
    url = CharField(help_text="The page that it leads to.")
    note = IntegerField(source="note_id", allow_null=True)
    read = BooleanField(source="is_read")
    created_at = DateTimeField()


class MeSerializer(Output):
    member = CharField(source="member.user.username")
    workspace = CharField(source="workspace.slug")
    role = ChoiceField(Member.Role.values, source="member.role")
    token = ChoiceField(Token.Kind.values, source="rights")
    read_only = BooleanField()  # type: ignore[assignment]
    project = SerializerMethodField(help_text="The only one that the token works in, if any.")
    learn_from_coding = BooleanField(source="member.user.learn_from_coding")

    def get_project(self, actor: Actor) -> str | None:
        return next(map(str, actor.all_projects), None) if actor.only_project else None


class ProjectSerializer(Output):
    slug = CharField()
    name = CharField(source="label")
    former_slugs = ListField(child=CharField(), help_text="These lead to the project too.")
    restricted = BooleanField()
