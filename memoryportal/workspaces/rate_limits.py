"""Limits each token's writes, and each member's new runs, over all web processes together.

A process takes its turns from the database a few at a time, so that most requests write nothing.
"""

import math
import time
from threading import Lock

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import RateLimited, TooManyRuns
from memoryportal.core.outages import DiskFull, skipped_during
from memoryportal.workspaces.models import Allowance, Member, Token

WINDOW_SECONDS = 60
SHARE_TAKEN_AT_ONCE = 0.02

# By key: the turns that this process has left, and when they lapse.
_turns: dict[str, tuple[int, float]] = {}
_lock = Lock()


def count_write(token: Token) -> None:
    if seconds := _wait(f"writes {token.pk}", settings.WRITE_RATE, WINDOW_SECONDS):
        raise RateLimited(
            _("This token writes too fast. Try again in %(seconds)d seconds.")
            % {"seconds": seconds},
            retry_after=seconds,
        )


def count_run(member: Member) -> None:
    if settings.WRITE_RATE and (seconds := _wait(f"runs {member.pk}", limits.RUNS_AN_HOUR, 3_600)):
        raise TooManyRuns(_("You start runs too fast."), retry_after=seconds)


def is_first_in(seconds: int, *, key: str) -> bool:
    return not _wait(key, 1, seconds)


def _wait(key: str, most: int, window: int) -> int:
    """Counts one more, or gives the seconds until there is room for it."""
    if not most:
        return 0
    now = time.time()
    with _lock:
        left, ends = _turns.get(key, (0, 0))
        if left and now < ends:
            _turns[key] = left - 1, ends
            return 0
    with skipped_during(DiskFull):
        taken, ends = _take_turns(key, most, window)
        if not taken:
            return max(math.ceil(ends - time.time()), 1)
        with _lock:
            left, earlier_end = _turns.get(key, (0, 0))
            _turns[key] = taken - 1 + left * (earlier_end == ends), ends
    return 0


@transaction.atomic
def _take_turns(key: str, most: int, window: int) -> tuple[int, float]:
    allowance, _created = Allowance.objects.select_for_update().get_or_create(key=key)
    if allowance.ends <= (now := time.time()):
        allowance.used, allowance.ends = 0, now + window
    taken = max(min(math.ceil(most * SHARE_TAKEN_AT_ONCE), most - allowance.used), 0)
    if taken:
        allowance.used += taken
        allowance.save()
    return taken, allowance.ends
