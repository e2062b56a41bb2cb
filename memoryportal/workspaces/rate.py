"""Limits each token's writes. Every web process counts for itself."""

import math
import time
from collections import defaultdict, deque
from threading import Lock

from django.conf import settings
from django.utils.translation import gettext as _

from memoryportal.core.errors import RateLimited
from memoryportal.workspaces.models import Token

WINDOW_SECONDS = 60

_writes: defaultdict[str, deque[float]] = defaultdict(deque)
_lock = Lock()


def count_write(token: Token) -> None:
    if not settings.WRITE_RATE:
        return
    now = time.monotonic()
    with _lock:
        writes = _writes[token.digest]
        while writes and writes[0] <= now - WINDOW_SECONDS:
            writes.popleft()
        if len(writes) < settings.WRITE_RATE:
            writes.append(now)
            return
        seconds = math.ceil(writes[0] + WINDOW_SECONDS - now)
    raise RateLimited(
        _("This token writes too fast. Try again in %(seconds)d seconds.") % {"seconds": seconds},
        retry_after=seconds,
    )
