"""Teaches drf-spectacular our tokens, errors and pages."""

from functools import cache
from typing import Any

from django.utils.text import camel_case_to_spaces
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers

ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": {"type": "string"}, "message": {"type": "string"}},
        }
    },
}


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "memoryportal.api.authentication.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class PortalSchema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"]["4XX"] = {
                "description": "Refused. The message says what to do instead.",
                "content": {"application/json": {"schema": ERROR}},
            }
            operation["responses"]["503"] = {
                "description": "The database is away or its disk is full. Try again later.",
                "content": {"application/json": {"schema": ERROR}},
            }
        return operation

    def get_operation_id(self) -> str:
        words = camel_case_to_spaces(self.method.lower() + type(self.view).__name__)
        return words.replace(" ", "_")


def without_trailing_slashes(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Each route is served twice, and documented once."""
    return [endpoint for endpoint in endpoints if not endpoint[0].endswith("/")]


@cache
def page_of(item: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    fields: dict[str, Any] = {
        "count": serializers.IntegerField(),
        "next": serializers.CharField(allow_null=True),
        "previous": serializers.CharField(allow_null=True),
        "results": item(many=True),
    }
    return inline_serializer(f"{item.__name__.removesuffix('Serializer')}Page", fields)
