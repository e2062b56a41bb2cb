"""A repository's remote address, which unlike its path is the same on every machine."""

from __future__ import annotations

import re

from memoryportal.client.project.git import Git

_ADDRESS = re.compile(
    r"""(?P<scheme>(?!file:)\w+://)? (?:(?P<user>.*)@)?
    (?P<place>(?(scheme) [^?\#]+ | [\w.-]{2,}:(?!//)[^?\#]+ ))""",
    re.VERBOSE,
)


def address_of(git: Git) -> str:
    """Of origin, else of the first remote, without credentials. Empty if it is a local path."""
    names = git.ask("remote").splitlines()
    name = "origin" if "origin" in names or not names else names[0]
    return without_credentials(git.ask("config", "--get", f"remote.{name}.url"))


def without_credentials(address: str) -> str:
    if not (parts := _ADDRESS.match(address)):
        return ""
    # Any other name may be a token, or one person's own.
    user = "git@" if parts["user"] == "git" and parts["scheme"] in (None, "ssh://") else ""
    return f"{parts['scheme'] or ''}{user}{parts['place']}"


def same(one: str, other: str) -> bool:
    """Whether two addresses lead to one repository, over SSH or HTTPS."""
    return bool(one) and _host_and_path(one) == _host_and_path(other)


def _host_and_path(address: str) -> str:
    rest = re.sub(r"^(\w+://)?([^/@]*@)?", "", address.lower())
    if "://" in address:
        rest = re.sub(r"^([^/:]+):\d+", r"\1", rest)
    return rest.replace(":", "/").rstrip("/").removesuffix(".git")
