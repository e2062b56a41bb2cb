"""The REST routes and MCP tools as they were released, and what would break a client of theirs.

`python -m tests.releases.interface` rewrites the snapshot. It refuses to drop a promise.
"""

import json
import os
import sys
from pathlib import Path

SNAPSHOT = Path(__file__).with_name("interface.json")
LIMITS = {
    "minimum": -1,
    "minLength": -1,
    "minItems": -1,
    "maximum": 1,
    "maxLength": 1,
    "maxItems": 1,
}
# Version 0.1.0 had limits that its schema did not state, the lowest of them these.
LEAST_UNSTATED = {"maxLength": 2_000, "maxItems": 50}


def current():
    from drf_spectacular.generators import SchemaGenerator

    from memoryportal.mcp import dispatch

    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in dispatch.definitions()]
    whole = {
        "openapi": SchemaGenerator().get_schema(public=True),
        "mcp": {tool.pop("name"): tool for tool in tools},
    }
    return json.loads(json.dumps(whole, default=str))


def released():
    return json.loads(SNAPSHOT.read_text(encoding="utf-8"))


def breaking_changes(old, new):
    old_calls, new_calls = _calls(old), _calls(new)
    found = []
    for name, (takes, gives) in old_calls.items():
        if name not in new_calls:
            found.append(f"{name} is gone")
            continue
        found += _compare(takes, new_calls[name][0], f"{name} input", is_input=True)
        found += _compare(gives, new_calls[name][1], f"{name} output", is_input=False)
    for name, tool in old["mcp"].items():
        now = new["mcp"].get(name, tool)
        if tool["annotations"].get("readOnlyHint") and not now["annotations"].get("readOnlyHint"):
            found.append(f"tool {name} is no longer read-only")
    return found


def _calls(interface):
    """Each route and tool, with one schema for all that it takes and one for all that it gives."""
    calls = {f"tool {name}": (tool["inputSchema"], {}) for name, tool in interface["mcp"].items()}
    openapi = interface["openapi"]
    for path, operations in _inlined(openapi["paths"], openapi["components"]["schemas"]).items():
        for method, operation in operations.items():
            parts = {f"{p['in']} {p['name']}": p for p in operation.get("parameters", [])}
            if body := operation.get("requestBody"):
                parts["body"] = body | {"schema": _content(body)}
            takes = {
                "properties": {name: part["schema"] for name, part in parts.items()},
                "required": [name for name, part in parts.items() if part.get("required")],
            }
            gives = {status: _content(answer) for status, answer in operation["responses"].items()}
            calls[f"{method.upper()} {path}"] = takes, {"properties": gives}
    return calls


def _content(message):
    return next(iter(message.get("content", {}).values()), {}).get("schema", {})


def _inlined(node, components):
    """Without references, so that renaming a component changes nothing."""
    if isinstance(node, list):
        return [_inlined(item, components) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _inlined(components[node["$ref"].rpartition("/")[2]], components)
    flat = {key: _inlined(value, components) for key, value in node.items()}
    for part in flat.pop("allOf", []):
        flat = part | flat
    return flat


def _compare(old, new, where, *, is_input):
    # A client must still be able to send what it sent, and to read what it gets.
    narrow, wide = (old, new) if is_input else (new, old)
    if _types(wide) and not (_types(narrow) and _types(narrow) <= _types(wide)):
        yield f"{where} has another type"
    if "enum" in new and "enum" in old:
        yield from (
            f"{where} lost {choice!r}" for choice in old["enum"] if choice not in new["enum"]
        )
    elif "enum" in new and is_input:
        yield f"{where} is limited to choices"
    for limit, sign in LIMITS.items():
        was = old.get(limit, LEAST_UNSTATED.get(limit))
        if is_input and limit in new and (was is None or sign * (new[limit] - was) < 0):
            yield f"{where} has a tighter {limit}"

    old_fields, new_fields = old.get("properties", {}), new.get("properties", {})
    for name in sorted(set(wide.get("required", [])) - set(narrow.get("required", []))):
        if is_input or name in new_fields:
            yield f"{where}.{name} is {'now required' if is_input else 'now optional'}"
    for name, field in old_fields.items():
        if name in new_fields:
            yield from _compare(field, new_fields[name], f"{where}.{name}", is_input=is_input)
        else:
            yield f"{where}.{name} is gone"
    for key in ("items", "additionalProperties"):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _compare(old[key], new[key], f"{where}[]", is_input=is_input)


def _types(schema):
    """Empty if it can be anything."""
    options = schema.get("oneOf") or schema.get("anyOf") or [schema]
    types = {option["type"] for option in options if "type" in option}
    return types | {"null"} if types and schema.get("nullable") else types


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    interface = current()
    if SNAPSHOT.exists() and (broken := breaking_changes(released(), interface)):
        advice = f"If these were never released, delete {SNAPSHOT.name} and run this again."
        sys.exit("\n".join([*broken, advice]))
    text = json.dumps(interface, indent=1, sort_keys=True, ensure_ascii=False)
    SNAPSHOT.write_text(f"{text}\n", encoding="utf-8")
    print(f"Wrote {SNAPSHOT}.")
