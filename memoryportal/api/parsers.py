import json
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from memoryportal.core import limits

_TOKENS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?)++|[][{},]', re.S)


class AnyBodyAsJSON(BaseParser):
    """No JSONParser: for one of those, DRF applies Django's 1 MB limit to imports too."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            content = stream.read()
            # This also knows the BOM and UTF-16 that Windows tools write.
            text = content.decode(json.detect_encoding(content), "surrogatepass")
            del content
            _require_modest_shape(text)
            return json.loads(text)
        except UnicodeDecodeError:
            raise ParseError("The body is not valid JSON: it is not UTF-8.") from None
        except json.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        except ValueError:
            raise ParseError("The JSON body has a huge number.") from None


def _require_modest_shape(text: str) -> None:
    """Before parsing, which takes thirty times the memory of a body full of brackets."""
    depth = values = 0
    for count, token in enumerate(_TOKENS.finditer(text)):
        mark = text[token.start()]
        depth += (mark in "[{") - (mark in "]}")
        values += mark in "[{,"
        if depth > limits.JSON_DEPTH:
            raise ParseError(
                f"The JSON body is nested too deeply: over {limits.JSON_DEPTH} levels."
            )
        if values > limits.JSON_VALUES or count > 4 * limits.JSON_VALUES:
            raise ParseError(f"The body is not JSON of at most {limits.JSON_VALUES:,} values.")


class AlwaysJSON(BaseContentNegotiation):
    """Ignores Content-Type and Accept, which `curl -d` and many agents get wrong."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
