"""What all serializers share. They check a request's shape, and the actions its values."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC
from functools import cache
from typing import Any

from rest_framework import serializers

from memoryportal.core import limits
from memoryportal.core.errors import Forbidden, Invalid, Refusal, TooLong
from memoryportal.core.text import mended

MOST_RESULTS = limits.RESULTS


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
        # DRF would take null for a missing body.
        data = [] if data is None else data
        with suppress(serializers.ValidationError):
            return dict(_prepared(cls).run_validation(data))
        # A kept field would word its error in the language of the first that it met.
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


def unknown_name(kind: str, unknown: Iterable[str], known: Iterable[str]) -> Invalid:
    """A name is quoted only if it is too plain to be a secret."""
    names = (name if name.isidentifier() and len(name) < 20 else "…" for name in unknown)
    return Invalid(f"Unknown {kind}: {min(names)}. The {kind}s are: {', '.join(known) or 'none'}.")


class Query(Input):
    """In a query string, a blank parameter is not given. `Endpoint` refuses unknown ones."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({name: data.get(name) or None for name in self.fields})


class Label(serializers.CharField):
    """A client's own id for something, which may be a number."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.STRING, **options)


class Moment(serializers.DateTimeField):
    """Always in UTC. Asking for the current zone would take longer than the rest of the work."""

    timezone = UTC


class PageQuery(Query):
    limit = Number(help_text="Default 100, at most 1,000.")
    offset = Number(min_value=0)


class Output(serializers.Serializer[Any]):
    @classmethod
    def of(cls, value: Any) -> dict[str, Any]:
        return _prepared(cls).to_representation(value)


@cache
def _prepared(kind: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """Copying its fields costs a serializer more than using them, and using them is stateless."""
    return kind()
