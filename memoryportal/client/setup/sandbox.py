"""Lets a close, and no other command, out of Codex's sandbox, where Git cannot commit."""

import json

from memoryportal.client import home
from memoryportal.client.project.names import KNOWN_ONLY
from memoryportal.client.setup.edits import Section

# Codex matches no rule against a word with "~" in it, and a committed file cannot name a home
# folder. A quoted script is a plain word.
_SCRIPT = f'{KNOWN_ONLY}=1 exec ~/{home.FOLDER_NAME}/memoryctl project close "$@"'
CLOSE = f"sh -c '{_SCRIPT}' memoryctl"

RULES_FILE = ".codex/rules/memoryportal.rules"
RULES = Section(
    f"""\
# Runs the memory-close skill's command outside the sandbox, with this repository's commit hooks.
prefix_rule(
    pattern = {json.dumps(["sh", "-c", _SCRIPT, "memoryctl"])},
    decision = "allow",
)
""",
    comment="# {}",
)

CLOSE_IN_CODEX = f"""\
   In Codex, except on Windows, only this form may commit from the sandbox. Run it alone, with no
   `cd`, `&&`, pipe, redirection, variable or wildcard, and with each text in single quotes:
   `{CLOSE} -m 'WHAT WAS DONE' --agent codex -- FILE...`"""
