class Problem(Exception):
    """Something that a person can put right. The message says how."""


class Unreachable(Problem):
    """No portal answered."""


class Refused(Problem):
    """The portal answered with an error."""

    def __init__(self, message: str, *, status: int, code: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def is_outage(error: Exception) -> bool:
    """A refused token is none: the portal has said that it gives no memory."""
    busy = isinstance(error, Refused) and (error.status >= 500 or error.status == 429)
    return busy or isinstance(error, Unreachable)
