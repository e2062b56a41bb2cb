"""Describes the tools and runs one. This part knows no transport."""

from collections.abc import Mapping
from typing import Any

from mcp import types
from pydantic import ValidationError

from memoryportal.core.errors import Invalid, Refusal
from memoryportal.mcp import texts
from memoryportal.mcp.tools import TOOLS, Tool
from memoryportal.mcp.visits import Visit
from memoryportal.workspaces.rate_limits import count_write

# Every conversation pays for each character of a definition, and these tell a model nothing.
NOISE = {
    "title",
    "default",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "additionalProperties",
    "maxItems",
    "maxLength",
}
# Claude Code otherwise shows a tool's name alone, and a model then saves to files instead.
UP_FRONT = {"anthropic/alwaysLoad": True}
NO_SUCH_TOOL = f"There is no such tool. The tools are: {', '.join(TOOLS)}."


def definitions() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=" ".join((tool.__doc__ or "").split()),
            input_schema=_schema(tool),
            annotations=tool.hints,
            _meta=UP_FRONT,
        )
        for name, tool in TOOLS.items()
    ]


def call(visit: Visit, name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
    """Text only: a client that gets structured content hides the text, warning and rules too."""
    try:
        tool = _parse(visit, name, arguments)
        visit.recognise(tool.run)
        if not tool.hints.read_only_hint:
            visit.actor.require_writing()
            count_write(visit.token)
        paragraphs, failed = tool.perform(visit), False
    except Refusal as refusal:
        paragraphs, failed = [texts.refusal(refusal)], True
    if not visit.greeted and name != "whoami":
        paragraphs.insert(0, texts.NOT_GREETED)
    return result(*paragraphs, failed=failed)


def result(*paragraphs: str, failed: bool) -> types.CallToolResult:
    text = "\n\n".join(paragraph.rstrip() for paragraph in paragraphs if paragraph)
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)], is_error=failed
    )


def _parse(visit: Visit, name: str, arguments: Mapping[str, Any]) -> Tool:
    try:
        # Null means not given, but for an end, which it takes away.
        given = {k: v for k, v in arguments.items() if v is not None or k == "expires_at"}
        return TOOLS[name].model_validate(given)
    except KeyError:
        problem = NO_SUCH_TOOL
    except ValidationError as error:
        # Pydantic's own message quotes the input, which may be a secret.
        known = TOOLS[name].model_fields
        problem = " ".join(
            f"{fault['loc'][0]}: {fault['msg']}."
            if fault["loc"] and fault["loc"][0] in known
            else f"An argument is unknown. The arguments are: {', '.join(known)}."
            for fault in error.errors()[:3]
        )
    visit.recognise(None)
    raise Invalid(problem)


def _schema(tool: type[Tool]) -> dict[str, Any]:
    schema = tool.model_json_schema()
    properties = {name: _compact(field) for name, field in schema["properties"].items()}
    properties["run"] = properties.pop("run")
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}


def _compact(field: dict[str, Any]) -> dict[str, Any]:
    field = field.pop("anyOf", [{}])[0] | field  # optional, so null need not be offered
    if "items" in field:
        field["items"] = _compact(field["items"])
    return {key: value for key, value in field.items() if key not in NOISE}
