"""Every way to say no. A message tells the caller what to do instead, and never quotes input."""

from typing import Any


class Refusal(Exception):
    code = "invalid"
    status = 400

    def __init__(
        self, message: str, *, field: str = "", for_people: str = "", **details: Any
    ) -> None:
        """`for_people` is what a screen says, beside `field`, if `message` speaks to a program."""
        super().__init__(message)
        self.message, self.field, self.for_people = message, field, for_people or message
        self.details = details


class Invalid(Refusal):
    pass


class NoProject(Invalid):
    """It is unknown, hidden or archived."""


class TooLong(Refusal):
    code = "too_long"


class HoldsSecret(Refusal):
    code = "secret"


class Forbidden(Refusal):
    code = "forbidden"
    status = 403


class Pinned(Forbidden):
    code = "pinned"


class NotDictated(Forbidden):
    code = "not_dictated"


class ConsentOff(Forbidden):
    code = "consent_off"


class NotFound(Refusal):
    code = "not_found"
    status = 404


class MemoryFull(Refusal):
    code = "memory_full"
    status = 409


class Outdated(Refusal):
    code = "outdated"
    status = 409


class RateLimited(Refusal):
    code = "rate_limited"
    status = 429


class TooManyRuns(RateLimited):
    """Memory is given all the same, and no run is recorded."""
