from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import errors
from memoryportal.api.authentication import SendsCardEvents
from memoryportal.api.views.base import Endpoint
from memoryportal.core.errors import Refusal
from memoryportal.learning import cards, messages, run_ends
from memoryportal.learning.serializers import (
    REFUSED,
    AcceptedSerializer,
    EndingSerializer,
    NewCardEventSerializer,
    NewMessagesSerializer,
    RunEndingSerializer,
)
from notes import gate
from notes.drafts import Draft


class Messages(Endpoint):
    @extend_schema(request=NewMessagesSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request) -> Response:
        """Hand in what the token's member typed. Secrets are removed before it is stored."""
        values = NewMessagesSerializer.read(request.data)
        values["messages"] = [messages.Incoming(**message) for message in values["messages"]]
        return _accepted(messages.receive(self.actor, **values))


class CardEvents(Endpoint):
    permission_classes = [SendsCardEvents]

    @extend_schema(request=NewCardEventSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Report what happened on a task card, in order. Needs an integration token."""
        return _accepted(
            cards.receive(self.actor, key, **NewCardEventSerializer.read(request.data))
        )


class Finish(Endpoint):
    @extend_schema(request=RunEndingSerializer, responses=EndingSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Hand in what a run learned, the feedback that it got, and what it tried."""
        values = RunEndingSerializer.read(request.data)
        ending = run_ends.finish_run(
            self.actor,
            id,
            learnings=[Draft(**learning) for learning in values.get("learnings", [])],
            feedback=values.get("feedback", []),
            attempts=[run_ends.Attempt(**attempt) for attempt in values.get("attempts", [])],
        )
        answer = {
            "learnings": map(self._outcome, ending.learnings),
            "lessons": map(self._outcome, ending.lessons),
            "feedback": ending.feedback,
        }
        return Response(EndingSerializer.of(answer))

    def _outcome(self, result: gate.Decision | Refusal) -> dict[str, Any]:
        if isinstance(result, gate.Decision):
            return self.decided(result) | {"error": None}
        refusal = errors.body(result.code, result.message, **result.details)
        return {"outcome": REFUSED, "note": None, "message": result.message} | refusal


def _accepted(count: int) -> Response:
    return Response(AcceptedSerializer.of({"accepted": count}), 202)
