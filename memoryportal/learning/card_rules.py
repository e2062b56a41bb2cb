"""Which comments on a card are corrections that were acted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from memoryportal.learning.models import CardEvent

Type = CardEvent.Type


@dataclass
class Sorted:
    answered: list[CardEvent] = field(default_factory=list)
    # The card was approved and closed with these unanswered.
    closed: list[CardEvent] = field(default_factory=list)


def sort_comments(events: Sequence[CardEvent], quiet: timedelta) -> Sorted:
    """Comments in neither list still wait for an answer."""
    result = Sorted()
    waiting: list[CardEvent] = []
    failed_items: set[str] = set()
    # A tracker may report a return before the comment that explains it.
    last_of_review: CardEvent | None = None
    after_return: list[CardEvent] = []

    for event in events:
        if last_of_review and event.at - last_of_review.at > quiet:
            result.answered += after_return
            last_of_review, after_return = None, []
        if event.type == Type.COMMENT and last_of_review:
            after_return.append(event)
            last_of_review = event
        elif event.type in (Type.COMMENT, Type.RETURNED):
            waiting.append(event)
        elif event.type == Type.ITEM_FAILED:
            failed_items.add(event.item)

        recovered = event.type == Type.ITEM_COMPLETED and event.item in failed_items
        if recovered:
            failed_items.remove(event.item)
        if recovered or event.type in (Type.AGENT_REPLY, Type.RETURNED, Type.APPROVED):
            outcome = result.closed if event.type == Type.APPROVED else result.answered
            outcome += waiting + after_return
            waiting, after_return = [], []
            last_of_review = event if event.type == Type.RETURNED else None
    result.answered += after_return
    return result
