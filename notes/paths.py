"""A note's paths, which are globs as in .gitignore, and the files that a run names."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from django.utils.translation import gettext as _

from memoryportal.client.recall import globs, words
from memoryportal.core import limits
from memoryportal.core.errors import Invalid
from memoryportal.core.text import clean_text

MOST_GLOBS, GLOB_LIMIT = limits.GLOBS, limits.GLOB
MOST_FILES, FILE_LIMIT = limits.RUN_FILES, limits.RUN_FILE

_OUTSIDE = re.compile(r"^(?:~[/\\]|[A-Za-z]:[/\\])|(?:^|[/\\])\.\.(?:[/\\]|$)")
_ESCAPED = re.compile(r"\\[^\w/]")
_CLASS = re.compile(r"\[[^\[\]/]+\]")
_CHOICE = re.compile(r"(?<!\\)\{([^{}]*)(?<!\\)\}")
# Brackets that do not close, a Windows path, or what could pass for markup in a run's text.
_MALFORMED = re.compile(r"[\[\]{}\\<>`]|[^\S ]|//|^/?$")


def clean_globs(given: Sequence[str]) -> list[str]:
    """Braces, which Cursor and Claude Code allow and Git does not, are written out."""
    written = (clean_text(glob, field="paths", limit=GLOB_LIMIT, is_id=True) for glob in given)
    found = list(islice((one for glob in written for one in _expanded(glob)), MOST_GLOBS + 1))
    if len(found) > MOST_GLOBS:
        raise Invalid(
            _("A note takes at most %(limit)d paths.") % {"limit": MOST_GLOBS}, field="paths"
        )
    cleaned = list(dict.fromkeys(map(_clean_glob, found)))
    if cleaned and all(glob.startswith("!") for glob in cleaned):
        raise Invalid(
            _("paths only exclude files. Begin with a glob that includes some."),
            field="paths",
            for_people=_("These lines only exclude files. Begin with one that includes some."),
        )
    return cleaned


def clean_files(given: Sequence[str], query: str = "") -> list[str]:
    """The files that a run is about: those given, and those that its query names."""
    if len(given) > MOST_FILES or any(len(path) > FILE_LIMIT for path in given):
        raise Invalid(
            _("paths takes at most %(limit)d files, of %(length)d characters each.")
            % {"limit": MOST_FILES, "length": FILE_LIMIT}
        )
    if not all(map(_is_inside, given)):
        raise _outside()
    named = [path[:FILE_LIMIT] for path in words.files_named(query) if _is_inside(path)]
    plain = (path.replace("\\", "/") for path in (*given, *named))
    return [posixpath.normpath(path) + "/" * path.endswith("/") for path in plain if path]


def escaped(folder: str) -> str:
    return re.sub(r"[\[\]{}*?\\]|^!", r"\\\g<0>", folder)


def covers(wide: Sequence[str], narrow: Sequence[str]) -> bool:
    """Whether a note with the first paths surely comes wherever one with the second would."""
    if not wide or list(wide) == list(narrow):
        return True
    excludes = any(glob.startswith("!") for glob in wide)
    return bool(narrow) and not excludes and set(narrow) <= set(wide)


def can_meet(one: Sequence[str], other: Sequence[str]) -> bool:
    """False only if folders or endings show that no file matches both."""
    ones, others = ([globs.segments(g) for g in each if g[0] != "!"] for each in (one, other))
    return not (ones and others) or any(_may_overlap(a, b) for a in ones for b in others)


def _expanded(glob: str) -> Iterator[str]:
    if choice := _CHOICE.search(glob):
        for option in choice[1].split(","):
            yield from _expanded(glob[: choice.start()] + option.strip() + glob[choice.end() :])
    else:
        yield glob


def _clean_glob(written: str) -> str:
    glob = re.sub(r"^\./", "/", written.removeprefix("!"))
    if _OUTSIDE.search(glob):
        raise _outside()
    unescaped = _ESCAPED.sub("x", glob)
    ranges = (pair for group in _CLASS.findall(unescaped) for pair in re.findall("(.)-(.)", group))
    reversed_range = any(low > high != "]" and low != "[" for low, high in ranges)
    if reversed_range or _MALFORMED.search(_CLASS.sub("x", unescaped)) or re.search("[<>`]", glob):
        raise Invalid(
            _(
                "paths holds a malformed glob. Write each as in .gitignore, such as src/**/*.py,"
                " with forward slashes and every bracket closed."
            ),
            field="paths",
            for_people=_("Write each line as in .gitignore, such as src/**/*.py."),
        )
    return "!" * written.startswith("!") + glob


def _is_inside(path: str) -> bool:
    return not path.startswith(("/", "\\")) and not _OUTSIDE.search(path)


def _outside() -> Invalid:
    return Invalid(
        _("paths leads out of the repository. Write each from the repository's root."),
        field="paths",
        for_people=_("Write each line from the repository's root, without leaving it."),
    )


def _may_overlap(one: list[str], other: list[str]) -> bool:
    for a, b in zip(one, other, strict=False):
        if not (globs.is_literal(a) and globs.is_literal(b)):
            break
        if a != b:
            return False
    endings = [re.fullmatch(r".*\*[^*?\[\]]*(\.\w+)", parts[-1]) for parts in (one, other)]
    return len({ending[1] for ending in endings if ending}) < 2
