"""Keeps what people wrote, and the keys in their links, out of the log."""

import copy
import logging
import traceback
from http import HTTPStatus
from typing import TextIO

from memoryportal.core import outages


class DiscreetHandler(logging.StreamHandler[TextIO]):
    """Writes an error's type and place, but not its message: a database quotes rows in it."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        status = getattr(record, "status_code", None)
        if outages.recognise(error) or status == HTTPStatus.SERVICE_UNAVAILABLE:
            return  # an outage is logged once a minute, not for each request
        record = copy.copy(record)
        if error:
            record.exc_info, record.exc_text = None, describe(error)
        if hasattr(record, "request") and isinstance(record.args, tuple):
            match = getattr(record.request, "resolver_match", None)
            route = f"/{match.route}" if match else "(no route)"
            record.args = tuple(route if str(arg).startswith("/") else arg for arg in record.args)
        super().emit(record)


def describe(error: BaseException) -> str:
    """A traceback with its causes, the first one first, and without their messages."""
    chain = [error]
    while (cause := chain[0].__cause__ or chain[0].__context__) and cause not in chain:
        chain.insert(0, cause)
    parts = []
    for link in chain:
        frames = "".join(traceback.format_tb(link.__traceback__))
        code = getattr(link, "sqlstate", None) or getattr(link, "sqlite_errorname", "")
        if isinstance(link, AttributeError | ImportError | NameError):
            code = link.name or ""  # a name in our code
        name = f"{type(link).__module__}.{type(link).__qualname__}".removeprefix("builtins.")
        parts.append(f"Traceback (most recent call last):\n{frames}{name} {code}".rstrip())
        if isinstance(link, BaseExceptionGroup):
            parts += [describe(inner) for inner in link.exceptions if inner not in chain]
    return "\n".join(parts)
