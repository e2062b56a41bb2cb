from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import errors, inputs, outputs
from memoryportal.api.access import SendsCardEvents
from memoryportal.api.views.base import Endpoint
from memoryportal.core.errors import Refusal
from memoryportal.learning import cards, endings, intake
from notes import gate
from notes.drafts import Draft


class Messages(Endpoint):
    @extend_schema(request=inputs.NewMessages, responses={202: outputs.Accepted})
    def post(self, request: Request) -> Response:
        """Hand in what the token's member typed. Secrets are removed before it is stored."""
        values = inputs.NewMessages.read(request.data)
        values["messages"] = [intake.Incoming(**message) for message in values["messages"]]
        return _accepted(intake.receive(self.actor, **values))


class CardEvents(Endpoint):
    permission_classes = [SendsCardEvents]

    @extend_schema(request=inputs.NewCardEvent, responses={202: outputs.Accepted})
    def post(self, request: Request, key: str) -> Response:
        """Report what happened on a task card, in order. Needs an integration token."""
        return _accepted(cards.receive(self.actor, key, **inputs.NewCardEvent.read(request.data)))


class Finish(Endpoint):
    @extend_schema(request=inputs.RunEnding, responses=outputs.Ending)
    def post(self, request: Request, id: int) -> Response:
        """Hand in what a run learned, the feedback that it got, and what it tried."""
        values = inputs.RunEnding.read(request.data)
        ending = endings.finish_run(
            self.actor,
            id,
            learnings=[Draft(**learning) for learning in values.get("learnings", [])],
            feedback=values.get("feedback", []),
            attempts=[endings.Attempt(**attempt) for attempt in values.get("attempts", [])],
        )
        answer = {
            "learnings": map(self._outcome, ending.learnings),
            "lessons": map(self._outcome, ending.lessons),
            "feedback": ending.feedback,
        }
        return Response(outputs.Ending.of(answer))

    def _outcome(self, result: gate.Decision | Refusal) -> dict[str, Any]:
        if isinstance(result, gate.Decision):
            return self.decided(result) | {"error": None}
        refusal = errors.body(result.code, result.message, **result.details)
        return {"outcome": outputs.REFUSED, "note": None, "message": result.message} | refusal


def _accepted(count: int) -> Response:
    return Response(outputs.Accepted.of({"accepted": count}), 202)
