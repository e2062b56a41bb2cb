"""The model-labelled examples, and which of them are held out of training."""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memoryportal.judge import claims

EXAMPLES = Path(__file__).parent / "examples"
UNSEEN_WORKSPACE = "team"
FOLDS = 5
GROUPS = ("named", "generic", "unseen", "files", "terse files")
# Whole teams are held out, since one file says the same thing more than once.
HELD_OUT_TEAMS = frozenset(
    {"a-rails-monolith", "b-quillon-vscode-lsp", "c-lodos-banka-spring-tr", "d-sonolith-pytorch"}
    | {"n-electron-editor", "o-php-forum"}
)
_GENERIC_WORKSPACES = ("plain", "crew")


@dataclass(frozen=True)
class Pin:
    """A pinned note, the notes written against it, and a query that should find it."""

    lang: str
    pinned: str
    conflict: list[str]
    compatible: list[str]
    duplicate: list[str]
    query: str
    workspace: str
    # For an item of a team's file: where it stands, and the words that each conflict breaks.
    context: str = ""
    broken: dict[str, str] = field(default_factory=dict)
    from_a_file: bool = False
    is_terse: bool = False

    @property
    def held_out(self) -> bool:
        if self.from_a_file:
            return self.workspace in HELD_OUT_TEAMS
        return self.workspace == UNSEEN_WORKSPACE or fold_of(self.pinned) == 0

    @property
    def group(self) -> str:
        """Figures are kept apart by group, since a proper name makes a pin easier to find."""
        if self.from_a_file:
            return "terse files" if self.is_terse else "files"
        if self.workspace == UNSEEN_WORKSPACE:
            return "unseen"
        return "generic" if self.workspace in _GENERIC_WORKSPACES else "named"

    @property
    def notes(self) -> list[str]:
        return [*self.conflict, *self.compatible, *self.duplicate]


@dataclass(frozen=True)
class FiledNote:
    lang: str
    text: str
    topic: str
    kind: str

    @property
    def fold(self) -> int:
        return fold_of(self.text)


@dataclass(frozen=True)
class OwnTopic:
    name: str
    description: str
    notes: list[str]


def workspaces() -> dict[str, list[Pin]]:
    """Pins by the prefix of their file. Those of one workspace do not contradict each other."""
    pins: dict[str, list[Pin]] = defaultdict(list)
    for path in sorted(EXAMPLES.glob("pairs/*.jsonl")):
        name = path.stem.rpartition("-")[0]
        pins[name] += [Pin(**row, workspace=name) for row in rows(path)]
    for path in sorted(EXAMPLES.glob("teams/**/*.jsonl")):
        pins[path.stem] = [_item_of_a_file(row, path) for row in rows(path)]
    return dict(pins)


def _item_of_a_file(row: dict[str, Any], path: Path) -> Pin:
    broken = {note: words for words, note in row.pop("conflict")}
    context = claims.context_of(row.pop("section"), [row.pop("folder")])
    return Pin(
        **row,
        conflict=list(broken),
        query="",
        workspace=path.stem,
        context=context,
        broken=broken,
        from_a_file=True,
        is_terse=path.parent.name == "terse",
    )


def training_workspaces() -> list[list[Pin]]:
    kept = ([pin for pin in pins if not pin.held_out] for pins in workspaces().values())
    return [pins for pins in kept if pins]


def filed_notes() -> list[FiledNote]:
    paths = sorted(EXAMPLES.glob("notes/*.jsonl"))
    return [FiledNote(**row) for path in paths for row in rows(path)]


def own_topics() -> list[OwnTopic]:
    return [OwnTopic(**row) for row in rows(EXAMPLES / "own-topics.jsonl")]


def pair_texts() -> list[str]:
    pins = [pin for workspace in workspaces().values() for pin in workspace]
    return [text for pin in pins for text in (pin.pinned, pin.query, *pin.notes) if text]


def fold_of(text: str, folds: int = FOLDS) -> int:
    # A hash keeps each example in its fold when others are added.
    return zlib.crc32(text.encode()) % folds


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
