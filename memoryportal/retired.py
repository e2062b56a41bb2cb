"""Released names that the portal itself no longer uses. `moved` leads here."""

from typing import Any, NamedTuple


class Entry(NamedTuple):
    line: Any
    heading: str
    whole: bool

    @property
    def text(self) -> str:
        return str(self.line.full if self.whole else self.line.short)
