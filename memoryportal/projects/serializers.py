"""The shape of requests and answers about cards and the log."""

from rest_framework.serializers import CharField, DateTimeField, IntegerField, ListField

from memoryportal.core.serializers import Input, Output, Text


class CardEditSerializer(Input):
    repository = Text(help_text="The remote's address, without credentials.")
    purpose = Text(help_text="Why the project exists. At most 500 characters.")


class NewLogEntrySerializer(Input):
    text = Text(required=True, help_text="What was done. At most 300 characters.")
    commit = Text(required=True, help_text="The full hash of the commit that closed the work.")
    branch = Text()
    report = Text(help_text="The run report's path in the repository.")
    at = DateTimeField(required=False, help_text="When the work was closed. Default: now.")


class ProjectCardSerializer(Output):
    project = CharField(source="project.slug")
    former_slugs = ListField(child=CharField(), source="project.former_slugs")
    repository = CharField()
    purpose = CharField()


class LogEntrySerializer(Output):
    id = IntegerField()
    project = CharField(source="project.slug")
    member = CharField(source="member.user.username")
    text = CharField()
    commit = CharField()
    branch = CharField()
    report = CharField()
    at = DateTimeField()
