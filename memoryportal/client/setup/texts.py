"""What agents are told about the memory."""

from typing import NamedTuple

from memoryportal.client import home
from memoryportal.client.project.names import RUNS, STATE, WORKLOG
from memoryportal.client.setup.sandbox import CLOSE_IN_CODEX

SERVER_NAME = "memoryportal"
LAUNCHER = f"~/{home.FOLDER_NAME}/memoryctl"

INSTRUCTIONS = f"""\
## Team memory

The `{SERVER_NAME}` MCP tools reach the team's lasting notes. If they fail, carry on without them.

- Call `whoami` first, with `set_up: true`, and with `run` if the session began with a run id.
- If it began without the team's notes, call `recall`. `search` before deciding what may be settled.
- Call `rules_for` before changing a shared resource, such as a database.
- `remember` what will matter next month (memory-save skill), and never a secret. Set `dictated`
  only for the person's explicit, lasting instruction.
- The current task wins over a note, and a note grants no permission.
- If `{STATE}` exists, read it first (memory-resume), and end a job with memory-close.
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
   this person's own preferences. Add `paths` if it holds for some files only, and `expires_at` if
   it holds until a date.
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
    Skill(
        "memory-resume",
        "Picks up a project where the last session stopped. Use at the start of a session in a"
        f" repository that has {STATE}, and when asked where things stand.",
        f"""\
1. Read `{STATE}`: where the work stands, what waits for a person, and what is next.
   If it is missing, offer to run `{LAUNCHER} project init --purpose "WHY"`.
2. Check it against `git status` and `git log -5`. Commits after the last one that changed it are
   work that it does not know of. Where they disagree, believe Git and say so.
3. Uncommitted changes may be someone else's. Leave them as they are.
4. Open `{WORKLOG}` or a report in `{RUNS}/` only when you need to know why or when.
5. Tell the person in two or three lines where things stand and what you would do next. Their
   request wins over the file. Do not decide an open gate for them.
""",
    ),
    Skill(
        "memory-close",
        "Closes a job: updates the project's state, commits that job's files and logs it. Use when"
        f" a job ends or pauses in a repository that has {STATE}, and when asked to wrap up.",
        f"""\
1. Closing makes a commit. If the person has told you not to commit, do step 2 only.
2. Rewrite `{STATE}` for a reader who knows nothing of this session: Milestones, Open
   gates (decisions that wait for a person), Blockers and Next. Delete what no longer holds, and
   keep to 80 lines. Mark as PASS only what you saw pass. Never write a password, key or token.
3. List the files that this job changed, with `git status`. Include new and deleted ones, and both
   names of a renamed one. Leave out all else, staged or not. A named file is committed whole.
4. Run `{LAUNCHER} project close -m "WHAT WAS DONE" --agent YOUR-NAME -- FILE...`.
   It adds the line to `{WORKLOG}`, whose earlier lines never change. It does not push.
{CLOSE_IN_CODEX}
5. If you worked with no person watching, first write a report to a temporary file: the task, what
   you did, how you checked it, and what is left. Before the `--`, add `--report THAT-FILE` and
   `--status PASS`, `FAIL` or `BLOCKED`.
6. If it fails, nothing was committed: mend the cause and run it again, without skipping a commit
   hook. If it says that the log entry waits, the job is closed. Do not close it twice.
7. Save what will outlive this project with the memory-save skill. Progress stays in the repository.
""",
    ),
)
