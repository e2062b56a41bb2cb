"""A repository as commands see it. Hooks use `links`, which is quicker to import."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from memoryportal.client.links import (
    CLIENTS,
    LINK_FILE,
    TIERS,
    Link,
    link_in,
    parse_link,
    roots_around,
)

__all__ = ["CLIENTS", "LINK_FILE", "TIERS", "Link", "Repository", "parse_link"]


class Repository(NamedTuple):
    root: Path
    # The root of the checkout that this one is a worktree of, else the root again.
    main: Path

    @classmethod
    def around(cls, folder: Path) -> Repository:
        return cls(*map(Path, roots_around(str(folder))))

    def link(self) -> Link | None:
        return link_in(str(self.root), str(self.main))
