import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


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
            # Given bytes, json also reads the BOM and UTF-16 that Windows tools write.
            return json.loads(stream.read())
        except UnicodeDecodeError:
            raise ParseError("The body is not valid JSON: it is not UTF-8.") from None
        except json.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        except (ValueError, RecursionError):
            raise ParseError("The JSON body is nested too deeply or has a huge number.") from None


class AlwaysJSON(BaseContentNegotiation):
    """Ignores Content-Type and Accept, which `curl -d` and many agents get wrong."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
