"""The files that tell an agent, and Git, how to treat the vault."""

from __future__ import annotations

from memoryportal.client.setup.texts import SKILLS
from memoryportal.formats import vault_layout

AGENTS = """\
# Memory vault

This folder is a team's memory as Markdown. It needs no server to be read. The current task wins
over a note, a note grants no permission, and personal notes are not for shared output.

## Read

- Always: @core/USER.md and @core/PROJECTS.md and @core/MEMORY.md
- In a project: `core/MEMORY-<project>.md` as well, if there is one.
- On demand: search `INDEX.md`, then open `notes/<name>.md`. Act only on notes whose `status` is
  `active`, and on one with a `project` only in that project.
- `logs/` only when asked about a day, and `archive/` only when asked what used to hold.

## Write

One lasting statement a file, at most 500 characters, and never a password, key or token. Search
first. Then create `notes/<short-name>.md`:

```markdown
---
kind: rule
scope: workspace
topic: Code
---
Run the migrations before the tests.
```

- `kind` is rule, fact, lesson, decision (with a `rationale`), constraint or reference.
- For one project write `project: <slug>` instead of `scope`. With neither, the note is personal.
- To correct a note, edit its file. To archive it, delete the file. Do not rename files.
- A note with `pinned: true` is a person's word. Tell them if it is wrong; an edit opens a conflict.
- Everything outside `notes/` is written by the sync. Do not edit it.
- Finish with `memoryctl vault sync .`, never with `--as-person` or `--yes`. If it cannot reach the
  portal, carry on: the files wait for the next sync. Where a skill names a memory tool that you
  do not have, use these files instead.
"""

ATTRIBUTES = f"""\
# Each sync writes these anew, so they need never stop a merge or a revert.
/{vault_layout.MANIFEST} merge=union
/{vault_layout.INDEX} merge=union
/{vault_layout.CORE}/* merge=union
"""


def files() -> dict[str, str]:
    guides = {"AGENTS.md": AGENTS, "CLAUDE.md": "@AGENTS.md\n", ".gitattributes": ATTRIBUTES}
    for skill in SKILLS:
        guides[skill.path] = skill.text
        guides[f".claude/skills/{skill.name}/SKILL.md"] = skill.pointer
    return guides
