"""Where released modules and names live now. Programs that import the old ones keep working."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

MODULES = {
    "notes.context": "notes.recall.context",
}
# By the module of today, or a released one that is no more: where its names went, and as what.
NAMES = {
    "memoryportal.vault.importing.documents": {
        "memoryportal.client.importing.finding": "TOOL_FOLDERS",
        "memoryportal.vault.importing.reach": "INSTRUCTION_FILE",
    },
    "notes.lines": {"memoryportal.client.recall.text": "CLOSING OPENING"},
    "notes.recall.context": {
        "memoryportal.client.recall.text": "LEFT_OUT SHORTENED",
        "memoryportal.retired": "Entry",
    },
}


def install() -> None:
    """First in line, or a moved package's modules would be loaded twice, under both names."""
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MODULES and name not in NAMES:
            return None
        if name in NAMES and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _Loader(name, str(spec.origin))
            return spec
        return ModuleSpec(name, _Loader(name, ""))


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if self.name in MODULES:
            sys.modules[self.name] = import_module(MODULES[self.name])
            return
        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = partial(_moved_name, self.name)


def _moved_name(module: str, name: str) -> object:
    for home, entries in NAMES[module].items():
        for released, _equals, present in (entry.partition("=") for entry in entries.split()):
            if released == name:
                return getattr(import_module(home), present or released)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
