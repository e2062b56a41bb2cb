"""Finds the repository, and reads which project it says that it serves."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from memoryportal.client.errors import Problem
from memoryportal.client.files import json_object
from memoryportal.client.portal import clean_url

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


class Repository(NamedTuple):
    root: Path
    # The root of the checkout that this one is a worktree of, else the root again.
    main: Path

    @classmethod
    def around(cls, folder: Path) -> Repository:
        folder, home = folder.resolve(), Path.home().resolve()
        for root in (folder, *folder.parents):
            # A home folder kept in Git is not the repository of everything in it.
            if root == home:
                break
            if (root / ".git").exists() or (root / LINK_FILE).exists():
                return cls(root, _main_checkout(root))
        return cls(folder, folder)

    def link(self) -> Link | None:
        for root in (self.root, self.main):
            if (root / LINK_FILE).is_file():
                return parse_link(_read_small(root / LINK_FILE))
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
    return isinstance(value, str) and bool(re.fullmatch(r"[\w-]{1,100}", value, re.ASCII))


def _main_checkout(root: Path) -> Path:
    """Reads Git's own pointers, which is much quicker than starting Git."""
    try:
        private = _follow(root / ".git", prefix="gitdir:")
        common = _follow(private / "commondir")
        # A downloaded folder can claim any parent, so the parent must know it too.
        known = private.parent.parent == common and _follow(private / "gitdir") == root / ".git"
    except (OSError, ValueError):
        return root
    if not known:
        return root
    return common.parent if common.name == ".git" else common


def _follow(pointer: Path, prefix: str = "") -> Path:
    target = os.fsdecode(_read_small(pointer)).removeprefix(prefix).strip()
    return (pointer.parent / target).resolve()


def _read_small(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(65_536)
