from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from memoryportal.api.pagination import Pagination
from memoryportal.core.serializers import Output, PageQuery, Query, unknown_name
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Token
from memoryportal.workspaces.tokens import actor_of
from notes import display
from notes.gate import Decision
from notes.recall import search


class Endpoint(APIView):
    # What a GET's query string may hold.
    queries: tuple[type[Query], ...] = (PageQuery,)
    # Its POST changes no memory, so a read-only token may use it.
    only_reads = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "GET" and request.query_params:
            known = [name for query in self.queries for name in query._declared_fields]
            # A filter with a typo would give more than was asked for. "_" only defeats caches.
            if unknown := request.query_params.keys() - {*known, "_"}:
                raise unknown_name("parameter", unknown, known)

    @property
    def actor(self) -> Actor:
        assert isinstance(self.request.auth, Token)
        return actor_of(self.request.auth)

    def decided(self, decision: Decision) -> dict[str, Any]:
        return {
            "outcome": decision.outcome,
            "note": display.show_decided(self.actor, decision),
            "message": " ".join(decision.notices),
            "closest_pins": search.closest_pins(self.actor, decision.note),
        }

    def page(
        self,
        items: Sequence[Any] | QuerySet[Any],
        output: type[Output],
        load: Callable[[list[Any]], list[Any]] = list,
    ) -> Response:
        """One page of `items`. `load` turns them, once cut to size, into what `output` takes."""
        paginator = Pagination()
        window = paginator.paginate_queryset(items, self.request) or []
        return paginator.get_paginated_response([output.of(item) for item in load(window)])
