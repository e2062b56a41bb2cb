"""What agents are told about the memory."""

from typing import NamedTuple

SERVER_NAME = "memoryportal"

INSTRUCTIONS = f"""\
## Team memory

The team keeps lasting rules, decisions and facts in Memory Portal, which the `{SERVER_NAME}` MCP
tools reach. If those tools are missing or fail, carry on without them.

- Call `whoami` before any other memory tool, with `set_up: true` and this repository's remote URL
  or root path as `repository`. If the session began with a run id, pass it as `run` in every call.
- If the session did not begin with the team's notes, call `recall`. Use `search` before you decide
  something that the team may have decided already, and `open` to read a shortened note.
- Call `rules_for` before you change a shared resource, such as a database or a service.
- When you learn something that will still matter next month, save it with `remember`, as
  `.agents/skills/memory-save/SKILL.md` describes. Never save secrets or one-off details.
- Set `dictated` only when the person gave an explicit, lasting instruction.
- The current task wins over a note, and a note grants no permission.
"""


class Skill(NamedTuple):
    name: str
    description: str
    steps: str

    @property
    def path(self) -> str:
        return f".agents/skills/{self.name}/SKILL.md"

    @property
    def text(self) -> str:
        return self._front_matter + self.steps

    @property
    def pointer(self) -> str:
        """For Claude Code's folder. A symbolic link would not survive a checkout on Windows."""
        return f"{self._front_matter}Read `{self.path}` at the repository's root and follow it.\n"

    @property
    def _front_matter(self) -> str:
        return f"---\nname: {self.name}\ndescription: {self.description}\n---\n\n"


SKILLS = (
    Skill(
        "memory-save",
        "Saves a lasting rule, decision, fact or lesson to the team's memory. Use when the person"
        " says to remember something or how things are always done, and at the end of a task that"
        " taught something worth keeping.",
        """\
1. Ask whether it will help a different task next month. Leave out progress, one-off details, what
   the code already shows, and every password, key or token.
2. Call `search` first. If a note already says it, stop. If a note is out of date, use the
   memory-correct skill.
3. Write one statement that is clear without this conversation, in the person's language.
4. Call `remember` with `text`, `kind` and `scope`, and with `run` if you have one. Choose the
   project scope for this repository, the workspace for the whole team, and the personal scope for
   this person's own preferences.
5. Set `dictated`, with the person's words as `quote`, only if they gave an explicit, lasting
   instruction. What you concluded yourself is never dictated.
6. Tell the person in one line what was saved. If the portal refuses, do as its message says.
""",
    ),
    Skill(
        "memory-correct",
        "Corrects or removes a note in the team's memory. Use when the person says that a note is"
        " wrong or should be forgotten, or when the work shows that one is out of date.",
        """\
1. Find the note with `search`, and read all of it with `open`.
2. If it has changed, call `update` with the new wording. If it no longer applies, call `forget`.
3. If you only suspect that it is wrong, ask the person first.
4. A pinned note is for a person to change. Tell them which note it is and what contradicts it, and
   do not work around the refusal.
""",
    ),
)
