"""The files that an instruction file brings in with `@name.md`. The portal reads them so too."""

from __future__ import annotations

import posixpath

LONGEST_NAME = 300
_ENDINGS = (".md", ".mdc")


def names_in(text: str) -> list[str]:
    """As they are written, outside code. A name may hold spaces, so some are no names at all."""
    names = []
    for block in text.split("```")[::2]:
        for line in block.splitlines():
            prose = " ".join(line.replace("\t", " ").split("`")[::2]) if "@" in line else ""
            for mention in f" {prose}".split(" @")[1:]:
                words = mention[:LONGEST_NAME].replace("\\ ", " ").split(" ")
                ends = (n for n, w in enumerate(words, 1) if w.rstrip(".,;:!?)").endswith(_ENDINGS))
                if count := next(ends, 0):
                    names.append(" ".join(words[:count]).rstrip(".,;:!?)"))
    return list(dict.fromkeys(names))


def places_of(name: str, file: str) -> list[str]:
    """Where to look, from the root: beside the file, and for Cursor's rules also at the root."""
    folders = [posixpath.dirname(file), *[""] * file.endswith(".mdc")]
    return [posixpath.normpath(posixpath.join(folder, name)) for folder in folders]
