from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from memoryportal.api import errors
from memoryportal.core.errors import Refusal
from memoryportal.pull_requests import deliveries


@csrf_exempt
@require_POST
def deliver(request: HttpRequest, key: str) -> HttpResponse:
    """Gitea sends GitHub's two headers as well."""
    try:
        outcome = deliveries.receive(
            key,
            event=request.headers.get("X-GitHub-Event", ""),
            signature=request.headers.get("X-Hub-Signature-256", ""),
            body=request.body,
        )
    except Refusal as refusal:
        return errors.for_refusal(refusal)
    accepted = int(outcome == deliveries.Outcome.TAKEN)
    return JsonResponse({"accepted": accepted, "message": outcome.label}, status=202)
