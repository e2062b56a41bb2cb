"""The shape of requests. What the values may be is for the layers below to say."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from rest_framework import serializers

from conflicts.models import Keep
from memoryportal.core import limits
from memoryportal.core.errors import Forbidden, Invalid, Refusal, TooLong
from memoryportal.core.text import mended
from memoryportal.learning.models import CardEvent, Conversation
from memoryportal.workspaces.models import ScopeKind
from notes import paths as note_paths
from notes import search
from notes.models import Run, Status
from notes.recall.copies import MOST_REPORTED

MOST_RESULTS = limits.RESULTS
# The id of a run that could not be recorded. Sent back, it counts as not given.
NO_RUN = 0


class Text(serializers.CharField):
    default_error_messages = {"invalid": "Must be a string."}
    longest = limits.STRING

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, allow_blank=True, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if len(data) > (most := self.max_length or self.longest):
            raise TooLong(f"{self.field_name or 'An item'} has more than {most:,} characters.")
        return data


class Content(Text):
    """A stray NUL or half an emoji costs the item that holds it, and not the whole request."""

    def __init__(self, *, required: bool = True, **options: Any) -> None:
        super().__init__(required=required, **options)
        self.validators = []


class Words(Content):
    """Text that is read and not stored as it is, so it can do without what is broken in it."""

    longest = limits.BODY

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)

    def to_internal_value(self, data: Any) -> str:
        return mended(super().to_internal_value(data))


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class Number(serializers.IntegerField):
    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **{"min_value": 1, "max_value": 2**53, **options})


class Choice(serializers.ChoiceField):
    def __init__(self, choices: list[str], *, required: bool = False, **options: Any) -> None:
        super().__init__(choices, required=required, **options)

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, str) and (value := data.strip().lower()) in self.choices:
            return value
        # DRF's own message would quote the input.
        raise serializers.ValidationError(f"Must be one of: {', '.join(self.choices)}.")


class Items(serializers.ListField):
    """Its length is checked before any item is."""

    def __init__(
        self,
        child: "serializers.Field[Any, Any, Any, Any]",
        most: int,
        *,
        refusal: type[Refusal] = Invalid,
        **options: Any,
    ) -> None:
        super().__init__(child=child, max_length=most, **{"required": False, **options})
        self.most, self.refusal = most, refusal

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and len(data) > self.most:
            raise self.refusal(f"{self.field_name} takes at most {self.most:,} items at a time.")
        return super().to_internal_value(data)

    def run_child_validation(self, data: list[Any]) -> list[Any]:
        """Stops at the first fault, so that a refusal stays short."""
        values = []
        for place, item in enumerate(data):
            try:
                values.append(self.child.run_validation(item))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({str(place): error.detail}) from None
        return values


def globs() -> Items:
    help_text = "Globs as in .gitignore. With any, the note applies to those files only."
    return Items(Text(), note_paths.MOST_GLOBS, help_text=help_text)


def files() -> Items:
    help_text = "Files that the run is about, from the repository's root. Their notes come too."
    return Items(Text(), note_paths.MOST_FILES, help_text=help_text)


def end() -> Text:
    return Text(allow_null=True, help_text="When it is archived: an ISO 8601 time or day, or null.")


class Input(serializers.Serializer[Any]):
    """Null means not given, unless the field allows it. An unknown field is probably a typo."""

    protected: frozenset[str] = frozenset()

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise Invalid("The body, and each entry in it, must be a JSON object.")
        given = {
            name: value
            for name, value in data.items()
            if value is not None or (name in self.fields and self.fields[name].allow_null)
        }
        unknown = given.keys() - self.fields.keys()
        if protected := sorted(unknown & self.protected):
            raise Forbidden(f"{', '.join(protected)} cannot be set here. Leave it out.")
        if unknown:
            raise unknown_name("field", unknown, self.fields)
        return super().to_internal_value(given)

    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        return dict(_prepared(cls).to_internal_value(data))


def unknown_name(kind: str, unknown: Iterable[str], known: Iterable[str]) -> Invalid:
    """A name is quoted only if it is too plain to be a secret."""
    names = (name if name.isidentifier() and len(name) < 20 else "…" for name in unknown)
    return Invalid(f"Unknown {kind}: {min(names)}. The {kind}s are: {', '.join(known) or 'none'}.")


@cache
def _prepared(shape: type[Input]) -> Input:
    return shape()


class Query(Input):
    """In a query string, a blank parameter is not given. `Endpoint` refuses unknown ones."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({name: data.get(name) or None for name in self.fields})


NOT_FOR_WRITERS = frozenset({"owner", "workspace", "pinned", "confirmed", "status"})


class NewNote(Input):
    protected = NOT_FOR_WRITERS

    text = Text(required=True, help_text="1 to 500 characters.")
    scope = Choice(ScopeKind.values, help_text="Default: the project if given, else personal.")
    project = Text(help_text="A project's slug.")
    kind = Text(help_text="rule, fact, lesson, decision, constraint or reference. Else guessed.")
    rationale = Text()
    topic = Text(help_text="A topic's name. Without one the note is filed in the background.")
    dictated = Flag(required=False, help_text="The person told you to keep this. Needs a quote.")
    quote = Text()
    run = Number(min_value=NO_RUN)
    resources = Items(Text(), limits.LINKS)
    links = Items(Number(), limits.LINKS)
    supersedes = Number(help_text="An unpinned note of the same scope that this one replaces.")
    conflicts_with = Number(help_text="A note that this one contradicts.")
    paths = globs()
    expires_at = end()


def seen_version() -> Number:
    return Number(min_value=0, help_text="The version you read. Refused if it is outdated.")


class Seen(Input):
    version = seen_version()


class NoteEdit(Seen):
    protected = NOT_FOR_WRITERS | {"scope", "project", "dictated"}

    text = Text()
    kind = Text()
    rationale = Text()
    topic = Text()
    paths = globs()
    expires_at = end()


class Restoring(Seen):
    expires_at = end()


class Sharing(Seen):
    project = Text(help_text="Leave out to share with the whole workspace.")


class ImaginedRun(Input):
    project = Text()
    query = Words(help_text="What the run is about. Relevant notes come in full first.")
    max_chars = Number(help_text="A hard cap on the context. Default: 100,000.")
    paths = files()


class NewRun(ImaginedRun):
    mode = Choice(Run.Mode.values)
    client = Text()
    session = Text(help_text="Your id for the conversation. Sending it again resumes the run.")


class FollowUp(Input):
    query = Words(help_text="What the run is doing now.")
    max_chars = Number(help_text="A hard cap on the context. Default: 100,000.")
    paths = files()


class RunSync(Input):
    project = Text()
    revision = Text(help_text="That of the copy which you have.")
    client = Text()
    session = Text(help_text="Your id for the conversation. Without one no run starts.")
    full = Items(Number(), MOST_REPORTED, help_text="Notes that the session was given in full.")
    indexed = Items(Number(), MOST_REPORTED, help_text="And those that it was given shortened.")


class Label(serializers.CharField):
    """A client's own id for something, which may be a number."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.STRING, **options)


class OneMessage(Input):
    id = Label(required=True, help_text="A message sent twice counts once.")
    text = Words(required=True, help_text="At most 20,000 characters.")


class NewMessages(Input):
    channel = Choice(
        [Conversation.Channel.CHAT.value, Conversation.Channel.CODING.value], required=True
    )
    thread = Label(required=True, help_text="Your id for the conversation.")
    messages = Items(OneMessage(), limits.MESSAGES, refusal=TooLong, required=True)
    project = Text()
    final = Flag(required=False, help_text="The conversation is over.")


class NewCardEvent(Input):
    type = Choice(CardEvent.Type.values, required=True)
    id = Label(required=True, help_text="An event sent twice counts once.")
    author = Text(help_text="A user name or e-mail address.")
    text = Words(help_text="The comment. A return from review may carry one too.")
    url = Text(help_text="A link to the comment, for the note's source.")
    item = Label(required=False, help_text="Which item failed or was completed.")
    project = Text()
    final = Flag(required=False, help_text="Evaluate the card now.")


class Learning(NewNote):
    """A note's fields, or just its text."""

    run = None  # type: ignore[assignment]
    # The gate answers for each learning by itself.
    text, quote, rationale = Content(), Content(required=False), Content(required=False)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({"text": data} if isinstance(data, str) else data)


class Attempt(Input):
    operation = Words(required=True, help_text="What was to be done, the same for each try.")
    approach = Words(required=True, help_text="How it was tried.")
    ok = Flag()
    error = Words()


class Texts(Items):
    def __init__(self, **options: Any) -> None:
        super().__init__(Words(), limits.MESSAGES, refusal=TooLong, **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value([data] if isinstance(data, str) else data)


class RunEnding(Input):
    learnings = Items(Learning(), limits.LEARNINGS, refusal=TooLong)
    feedback = Texts(required=False, help_text="What the person wrote when asking for revisions.")
    attempts = Items(Attempt(), limits.ATTEMPTS, refusal=TooLong, help_text="In order.")


class ResourceOwner(Input):
    project = Text(help_text="Leave out to say that it belongs to no project.")


class NewTopic(Input):
    name = Text(required=True)
    description = Text()


class TopicEdit(Input):
    name = Text()
    description = Text()


class TopicMerge(Input):
    into = Number(required=True, help_text="The id of the topic that stays.")


class Resolution(Input):
    keep = Choice(Keep.values, required=True)
    version = Number(min_value=0, help_text="Of the new note, as you read it.")
    pinned_version = Number(min_value=0, help_text="And of the pinned one.")


class PageQuery(Query):
    limit = Number(help_text="Default 100, at most 1,000.")
    offset = Number(min_value=0)


class SeenQuery(Query):
    version = seen_version()


class RunQuery(Query):
    run = Number(min_value=NO_RUN, help_text="The run that reads, so that the note counts as used.")


class ProjectQuery(Query):
    project = Text(help_text="The project that you work in.")


class RulesQuery(ProjectQuery, RunQuery):
    resource = Text(required=True)


class NoteQuery(RunQuery):
    q = Words(help_text="Words or a question, in any language.")
    status = Choice([*Status.values, search.CURRENT, search.ANY_STATUS])
    kind = Text()
    topic = Text()
    scope = Choice(ScopeKind.values)
    project = Text()
