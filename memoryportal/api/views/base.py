from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from memoryportal.api.inputs import MOST_RESULTS, PageQuery
from memoryportal.api.outputs import Output
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Token
from memoryportal.workspaces.tokens import actor_of
from notes import display
from notes.gate import Decision

DEFAULT_LIMIT = 100


class Endpoint(APIView):
    @property
    def actor(self) -> Actor:
        assert isinstance(self.request.auth, Token)
        return actor_of(self.request.auth)

    def decided(self, decision: Decision) -> dict[str, Any]:
        return {
            "outcome": decision.outcome,
            "note": display.show_decided(self.actor, decision),
            "message": " ".join(decision.notices),
        }

    def page(
        self,
        items: Sequence[Any] | QuerySet[Any],
        output: type[Output],
        load: Callable[[list[Any]], list[Any]] = list,
    ) -> Response:
        """One page of `items`. `load` turns them, once cut to size, into what `output` takes."""
        window = PageQuery.read(self.request.query_params)
        start = window.get("offset", 0)
        end = start + min(window.get("limit", DEFAULT_LIMIT), MOST_RESULTS)
        count = items.count() if isinstance(items, QuerySet) else len(items)
        following = replace_query_param(self.request.build_absolute_uri(), "offset", end)
        results = [output.of(item) for item in load(list(items[start:end]))]
        return Response(
            {"count": count, "next": following if end < count else None, "results": results}
        )
