from typing import Any

from pydantic_core import to_json
from rest_framework import renderers


class JSONRenderer(renderers.JSONRenderer):
    """In an eighth of the time, which counts for a run's 100,000 characters."""

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else to_json(data, fallback=self.encoder_class().default)
