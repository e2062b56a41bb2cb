"""What hooks need of json and typing, without the time that importing those takes.

A hook runs at every prompt and tool call. Modules that it imports keep json, re, typing, pathlib,
collections, socket and threading out of their top lines, and a test holds them to it.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Decoder:
    strict, object_hook, object_pairs_hook = True, None, None
    parse_float = parse_constant = float
    parse_int = int


def loads(content: bytes) -> Any:
    """Raises ValueError unless `content` is one JSON value."""
    if content[:1] != b"{" or content[1:2] == b"\0":
        import json  # It knows the BOM and UTF-16 that Windows tools write.

        return json.loads(content)
    text = content.decode(errors="surrogatepass")
    try:
        value, end = _json.make_scanner(_Decoder)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError):
        # The last is what the scanner makes of a syntax error while json is not imported.
        raise ValueError("not JSON") from None
    if text[end:].strip():
        raise ValueError("more than one JSON value")
    return value


def dumps(value: object) -> str:
    def refuse(value: object) -> None:
        raise TypeError(f"{type(value).__name__} is not JSON")

    quote = _json.encode_basestring_ascii
    return "".join(
        _json.make_encoder(None, refuse, quote, None, ": ", ", ", False, False, True)(value, 0)
    )


if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:

    class NamedTuple(tuple):
        """For fields without defaults."""

        def __init_subclass__(cls) -> None:
            cls._fields = tuple(cls.__annotations__)
            for place, name in enumerate(cls._fields):
                setattr(cls, name, property(lambda self, place=place: self[place]))

        def __new__(cls, *values: object, **named: object) -> NamedTuple:
            values += tuple(named.pop(name) for name in cls._fields[len(values) :] if name in named)
            if named or len(values) != len(cls._fields):
                raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
            return super().__new__(cls, values)

        def __getnewargs__(self) -> tuple[object, ...]:
            return tuple(self)

        def _asdict(self) -> dict[str, object]:
            return dict(zip(self._fields, self))

        def _replace(self, **changes: object) -> NamedTuple:
            return type(self)(**{**self._asdict(), **changes})
