"""Reads the few fields that we use of what GitHub and Gitea send."""

from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils.translation import gettext as _
from pydantic import AliasChoices, AwareDatetime, BaseModel, Field, ValidationError

from memoryportal.core.errors import Invalid
from memoryportal.core.text import digest
from memoryportal.learning.models import CardEvent

GITHUB_EVENTS = ("issue_comment", "pull_request_review", "pull_request_review_comment")
GITEA_EVENTS = ("pull_request_comment", "pull_request_approved", "pull_request_rejected")
_REVIEWS = {
    "commented": CardEvent.Type.COMMENT,
    "changes_requested": CardEvent.Type.RETURNED,
    "approved": CardEvent.Type.APPROVED,
    "pull_request_review_comment": CardEvent.Type.COMMENT,
    "pull_request_review_rejected": CardEvent.Type.RETURNED,
    "pull_request_review_approved": CardEvent.Type.APPROVED,
}


class Happening(NamedTuple):
    type: CardEvent.Type
    id: str
    host: str
    card: str
    login: str
    text: str
    url: str
    at: datetime


class _User(BaseModel):
    login: str = Field(pattern=r"^[\w.\[\]-]+$")


class _Thread(BaseModel):
    html_url: str
    updated_at: AwareDatetime
    # Set in an issue that is a pull request.
    pull_request: object = None


class _Words(BaseModel):
    """A comment or a review. Gitea gives a review no id, address or time of its own."""

    id: int | None = None
    html_url: str | None = None
    body: str | None = Field(None, validation_alias=AliasChoices("body", "content"))
    state: str = Field("commented", validation_alias=AliasChoices("state", "type"))
    at: AwareDatetime | None = Field(
        None, validation_alias=AliasChoices("created_at", "submitted_at")
    )


class _Payload(BaseModel):
    action: str
    sender: _User
    pull_request: _Thread | None = None
    issue: _Thread | None = None
    comment: _Words | None = None
    review: _Words | None = None


def read(event: str, body: bytes | str) -> Happening | None:
    """None for what teaches nothing: an edit, a deletion, a comment on a plain issue."""
    if event not in GITHUB_EVENTS + GITEA_EVENTS:
        raise Invalid(_("This event is unknown. Send only comments and reviews of pull requests."))
    try:
        sent = _Payload.model_validate_json(body)
        thread = sent.issue if sent.issue and sent.issue.pull_request else sent.pull_request
        address = urlsplit(thread.html_url if thread else "")
    except (ValidationError, ValueError):
        raise Invalid(_("The body is not such an event as GitHub or Gitea send.")) from None
    words, login = sent.comment or sent.review, sent.sender.login.lower()
    if not (thread and words and sent.action in ("created", "submitted", "reviewed")):
        return None
    if not (kind := _REVIEWS.get(words.state.lower())):
        return None
    at, text, host = words.at or thread.updated_at, words.body or "", address.netloc.lower()
    # From the signed body alone, so that no other header makes a replay count.
    own_id = words.id or digest(login, at, text)[:12]
    return Happening(
        type=kind,
        id=f"{'comment' if sent.comment else 'review'}-{own_id}",
        host=host,
        card=f"pr:{host}{address.path}",
        login=login,
        text=text,
        url=words.html_url or thread.html_url,
        at=at,
    )
