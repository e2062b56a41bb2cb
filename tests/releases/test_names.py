"""A program that imports a release's modules and names keeps working."""

import inspect
import json
import subprocess
import sys
from functools import reduce
from importlib import import_module

import pytest

from tests.releases.opening import NAMES, releases


def losses(module_name, names):
    module = import_module(module_name)
    for name, arguments in names.items():
        try:
            found = reduce(getattr, name.split("."), module)
        except AttributeError:
            yield f"{module_name}.{name} is gone"
            continue
        taken = list(inspect.signature(found).parameters) if arguments else []
        if [each for each in taken if each in arguments.split()] != arguments.split():
            yield f"{module_name}.{name} no longer takes {arguments}"


@pytest.mark.parametrize("release", releases(), ids=lambda folder: folder.name)
def test_every_released_name_imports_and_takes_its_arguments(release):
    modules = map(json.loads, (release / NAMES).read_text(encoding="utf-8").splitlines())
    assert [loss for module in modules for loss in losses(*module)] == []


def test_a_lost_name_and_a_lost_argument_are_noticed():
    names = {"plain": "text colour", "vanished": ""}
    assert len(list(losses("notes.recall.lines", names))) == 2


def test_a_moved_module_is_the_same_module():
    assert import_module("notes.context") is import_module("notes.recall.context")
    old, new = "memoryportal.vault.importing.blocks", "memoryportal.imports.blocks"
    assert import_module(old) is import_module(new)


def test_a_moved_module_of_the_client_imports_without_django():
    program = "import sys, memoryportal.client.project.closing; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
