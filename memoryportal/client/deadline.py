from __future__ import annotations

import _thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Raise TimeoutError if `work` takes longer, and leave it behind.

    A socket's own timeout covers neither name look-up nor a server that drips bytes.
    """
    results: list[Result] = []
    errors: list[Exception] = []
    busy = _thread.allocate_lock()

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
        finally:
            busy.release()

    busy.acquire()
    _thread.start_new_thread(attempt, ())
    busy.acquire(timeout=max(seconds, 0))
    if errors:
        raise errors[0]
    if not results:
        raise TimeoutError("no answer in time")
    return results[0]
