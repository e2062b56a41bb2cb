"""Every command with its flags, and every page's address. Run as a script, it prints them."""

import argparse
import json
import os
from unittest.mock import patch

import pytest


class Caught(Exception):
    pass


def current():
    from django.core.management import get_commands, load_command_class

    from memoryportal.client.__main__ import COMMANDS
    from tests.support.routes import patterns

    parsers = {
        f"memoryportal {name}": load_command_class(app, name).create_parser("memoryportal", name)
        for name, app in get_commands().items()
        if app == "memoryportal"
    }
    for name in COMMANDS.keys() - {"hook"}:
        parsers[f"memoryctl {name}"] = parser = _parser_of(name)
        for action in parser._actions:
            for choice in action.choices or () if not action.option_strings else ():
                own = action.choices[choice] if isinstance(action.choices, dict) else None
                parsers[f"memoryctl {name} {choice}"] = own or _parser_of(name, choice)
    found = {name: _arguments(parser) for name, parser in sorted(parsers.items())}
    return found | {"pages": {route: {} for route, _view in patterns() if "/api/" not in route}}


def breaking_changes(old, new):
    for command, arguments in old.items():
        now = new.get(command)
        if now is None:
            yield f"{command} is gone"
            continue
        for name, was in arguments.items():
            if name not in now:
                yield f"{command}: {name} is gone"
            elif was and not _still_takes(was, now[name]):
                yield f"{command}: {name} takes less"
        for name, argument in now.items():
            if argument.get("required") and not arguments.get(name, {}).get("required"):
                yield f"{command}: {name} is now required"


def _still_takes(was, now):
    choices = not now["choices"] or (was["choices"] and set(was["choices"]) <= set(now["choices"]))
    return choices and was["values"] == now["values"]


def _arguments(parser):
    found, positions = {}, iter(range(1, 100))
    for action in parser._actions:
        for name in action.option_strings or [f"argument {next(positions)}"]:
            choices = sorted(map(str, action.choices or ()))
            found[name] = {"values": action.nargs, "choices": choices, "required": action.required}
    return found


def _parser_of(*words):
    """The client's commands make their parsers as they run, so this stops one there."""
    from memoryportal.client.__main__ import main

    parse, seen = argparse.ArgumentParser.parse_args, []

    def catch(parser, *given):
        seen.append(parser)
        if len(seen) == len(words):
            raise Caught
        return parse(parser, *given)

    methods = dict.fromkeys(("parse_args", "parse_intermixed_args"), catch)
    typed = patch("sys.argv", ["memoryctl", *words])
    with typed, patch.multiple(argparse.ArgumentParser, **methods), pytest.raises(Caught):
        main()
    return seen[-1]


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    print("\n".join(json.dumps(entry) for entry in current().items()))
