"""A repository's remote address, which unlike its path is the same on every machine."""

from __future__ import annotations

import re

_ADDRESS = re.compile(
    r"""(?P<scheme>(?!file:)\w+://)? (?:(?P<user>.*)@)?
    (?P<place>(?(scheme) [^?\#]+ | [\w.-]{2,}:(?!//)[^?\#]+ ))""",
    re.VERBOSE,
)
_PORT = re.compile(r"^(\w+://(?:[^/@]*@)?[^/:]+):\d+")


def without_credentials(address: str) -> str:
    if not (parts := _ADDRESS.match(address)):
        return ""
    # Any other name may be a token, or one person's own.
    user = "git@" if parts["user"] == "git" and parts["scheme"] in (None, "ssh://") else ""
    return f"{parts['scheme'] or ''}{user}{parts['place']}"


def same(one: str, other: str) -> bool:
    """Whether two addresses lead to one repository, over SSH or HTTPS."""
    first, second = (host_and_path(_PORT.sub(r"\1", address)) for address in (one, other))
    return bool(one) and first == second


def host_and_path(address: str) -> str:
    rest = re.sub(r"^(\w+://)?([^/@]*@)?", "", address.strip().lower())
    return re.sub(r"[:\\]", "/", rest).rstrip("/").removesuffix(".git")
