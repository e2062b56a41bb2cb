"""Where in a file a note stands."""

import dataclasses
import re
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from memoryportal.core.text import digest
from notes import validators
from notes.models import Joint, Note

# Between the headings of a section.
SEPARATOR = " › "
LAST_POSITION = 10**6
_MARKS = re.compile(r"[0-9a-f ]{0,5000}")


@dataclass(frozen=True, slots=True)
class Placement:
    """Each field is the note's field of that name."""

    FIELDS: ClassVar[tuple[str, ...]]

    file: str = ""
    position: int = 0
    section: str = ""
    joint: str = ""
    instructs: bool = False
    line_marks: str = ""

    @classmethod
    def of(cls, holder: Any) -> "Placement":
        return cls(*(getattr(holder, name) for name in cls.FIELDS))

    def cleaned(self) -> "Placement":
        if not self.file:
            return Placement(section=validators.section(self.section))
        return replace(
            self,
            file=validators.place(self.file),
            position=min(self.position, LAST_POSITION),
            section=validators.section(self.section),
            joint=self.joint if self.joint in Joint.values else "",
            line_marks=self.line_marks if _MARKS.fullmatch(self.line_marks) else "",
        )

    def apply_to(self, note: Note) -> None:
        for name in self.FIELDS:
            setattr(note, name, getattr(self, name))


Placement.FIELDS = tuple(field.name for field in dataclasses.fields(Placement))


def wording_of(text: str, rationale: str) -> str:
    """What `Note.filed_wording` holds."""
    return digest(text, rationale)
