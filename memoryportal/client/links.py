"""Finds a repository's root, and reads which project it says that it serves."""

from __future__ import annotations

import os

from memoryportal.client.errors import Problem
from memoryportal.client.files import json_object
from memoryportal.client.lean import NamedTuple
from memoryportal.client.portal import WORD_CHARACTERS, clean_url

LINK_FILE = ".memoryportal.json"
TIERS = ("basic", "hook", "full")
CLIENTS = {"claude": "Claude Code", "codex": "Codex", "cursor": "Cursor"}


class Link(NamedTuple):
    """Committed, so anybody may have written it. It picks among a person's logins, no more."""

    url: str
    workspace: str
    project: str | None
    tier: str
    clients: list[str]


def roots_around(folder: str) -> tuple[str, str]:
    """The checkout's root, and that of the checkout which it is a worktree of, if it is one."""
    root = folder = os.path.realpath(folder)
    # A home folder kept in Git is not the repository of everything in it.
    home = os.path.realpath(os.path.expanduser("~"))
    while root != home:
        if any(os.path.exists(os.path.join(root, name)) for name in (".git", LINK_FILE)):
            return root, _main_checkout(root)
        if root == (root := os.path.dirname(root)):
            break
    return folder, folder


def link_in(*roots: str) -> Link | None:
    for root in roots:
        if os.path.isfile(path := os.path.join(root, LINK_FILE)):
            return parse_link(_read_small(path))
    return None


def parse_link(content: bytes) -> Link:
    fields = json_object(content)
    clients = fields.get("clients")
    valid = {
        "url": isinstance(fields.get("url"), str),
        "workspace": _is_slug(fields.get("workspace")),
        "project": fields.setdefault("project") is None or _is_slug(fields["project"]),
        "tier": fields.get("tier") in TIERS,
        "clients": isinstance(clients, list) and all(str(name) in CLIENTS for name in clients),
    }
    if wrong := [name for name, is_valid in valid.items() if not is_valid]:
        cause = f"check its {', '.join(wrong)}" if len(fields) > 1 else "it is not valid JSON"
        raise Problem(f"{LINK_FILE} is damaged: {cause}. Or delete it and run install again.")
    link = Link(*(fields[name] for name in Link._fields))
    return link._replace(url=clean_url(link.url))


def _is_slug(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 100 and set(value) <= WORD_CHARACTERS


def _main_checkout(root: str) -> str:
    """Reads Git's own pointers, which is much quicker than starting Git."""
    pointer = os.path.join(root, ".git")
    try:
        private = _follow(pointer, prefix="gitdir:")
        common = _follow(os.path.join(private, "commondir"))
        # A downloaded folder can claim any parent, so the parent must know it too.
        is_inside = os.path.dirname(os.path.dirname(private)) == common
        known = is_inside and _follow(os.path.join(private, "gitdir")) == pointer
    except (OSError, ValueError):
        return root
    if not known:
        return root
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def _follow(pointer: str, prefix: str = "") -> str:
    target = os.fsdecode(_read_small(pointer)).removeprefix(prefix).strip()
    return os.path.realpath(os.path.join(os.path.dirname(pointer), target))


def _read_small(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(65_536)
