"""Limits each token's writes, and each member's new runs. Every web process counts for itself."""

import math
import time
from collections import defaultdict, deque
from threading import Lock

from django.conf import settings
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import RateLimited, TooManyRuns
from memoryportal.workspaces.models import Member, Token

WINDOW_SECONDS = 60

_writes: defaultdict[str, deque[float]] = defaultdict(deque)
_lock = Lock()


def count_write(token: Token) -> None:
    if seconds := _wait(token.digest, settings.WRITE_RATE, WINDOW_SECONDS):
        raise RateLimited(
            _("This token writes too fast. Try again in %(seconds)d seconds.")
            % {"seconds": seconds},
            retry_after=seconds,
        )


def count_run(member: Member) -> None:
    if settings.WRITE_RATE and (seconds := _wait(f"runs {member.pk}", limits.RUNS_AN_HOUR, 3_600)):
        raise TooManyRuns(_("You start runs too fast."), retry_after=seconds)


def _wait(key: str, most: int, window: int) -> int:
    """Counts one more, or gives the seconds until there is room for it."""
    now = time.monotonic()
    with _lock:
        times = _writes[key]
        while times and times[0] <= now - window:
            times.popleft()
        if most and len(times) >= most:
            return math.ceil(times[0] + window - now)
        if most:
            times.append(now)
    return 0
