"""Where released modules and names live now. Programs that import the old ones keep working."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# "module" or "module:name" as it was released, and as it is. A name goes by its module of today.
MOVED = {
    "memoryportal.vault.importing.documents:INSTRUCTION_FILE": (
        "memoryportal.vault.importing.reach:INSTRUCTION_FILE"
    ),
    "memoryportal.vault.importing.documents:TOOL_FOLDERS": (
        "memoryportal.client.importing.finding:TOOL_FOLDERS"
    ),
    "notes.context": "notes.recall.context",
    "notes.recall.context:Entry": "memoryportal.retired:Entry",
    "notes.recall.context:LEFT_OUT": "memoryportal.client.recall.text:LEFT_OUT",
    "notes.recall.context:SHORTENED": "memoryportal.client.recall.text:SHORTENED",
    "notes.lines:CLOSING": "memoryportal.client.recall.text:CLOSING",
    "notes.lines:OPENING": "memoryportal.client.recall.text:OPENING",
}


def names_of(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module that names have left."""

    def find(name: str) -> Any:
        if f"{module}:{name}" not in MOVED:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        home, _colon, new_name = MOVED[f"{module}:{name}"].partition(":")
        return getattr(import_module(home), new_name)

    return find


class MovedModules(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


sys.meta_path.append(MovedModules())
