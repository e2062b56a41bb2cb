"""Each tool: its arguments, description and work. Names and arguments are a promise to users."""

from typing import Annotated, ClassVar, Literal

from mcp.types import ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from memoryportal.core import limits
from memoryportal.mcp import offers, texts
from memoryportal.mcp.visits import Visit
from notes import actions, display, gate
from notes.drafts import Draft
from notes.paths import MOST_GLOBS
from notes.recall import recall, runs, search
from notes.recall.skeleton import skeleton

# Clients put a longer result into a file, where the model does not see it.
RECALL_CHARS = 30_000

Id = Annotated[int, Field(gt=0, lt=2**53)]
# No tool reaches beyond the portal. Headless, Codex runs a writing tool only if it says so.
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(destructive_hint=False, open_world_hint=False)
CHANGES = ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False)
PATHS = "Globs as in .gitignore, if it holds for those files only."
END = "When it stops holding: an ISO 8601 day or time."


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=limits.STRING)
    name: ClassVar[str]
    hints: ClassVar[ToolAnnotations] = ADDS

    # 0 stands for a run that could not be recorded.
    run: int | None = Field(None, gt=-1, lt=2**53, description="Your run id.")

    def perform(self, visit: Visit) -> list[str]:
        """The paragraphs of the result."""
        raise NotImplementedError


class WhoAmI(Tool):
    """Call this first in every conversation. It says whose memory this is, and gives your run id
    and the team's pinned rules."""

    name = "whoami"
    hints = READS

    project: str = Field("", description="The slug of the project that you work in.")
    repository: str = Field("", description="Your repository's remote URL, or else its path.")
    set_up: bool = Field(
        False, description="Whether its instruction file has a Memory Portal section."
    )

    def perform(self, visit: Visit) -> list[str]:
        actor = visit.actor
        # Only a handle or a thread proves that this is the conversation that began a run.
        run = visit.run if self.run or visit.thread else None
        project = actor.project(self.project) or (run.project if run else None)
        if run and project != run.project:
            run = None
        project = project or actor.working_in(visit.default_project)
        core = skeleton(actor, project)
        offer = ""
        with runs.if_it_can_be_recorded():
            run = run or runs.open_run(actor, project=self.project or visit.default_project)
            runs.record_entries(run, core.note_ids)
            visit.greet(run)
            if self.repository.strip() and not self.set_up:
                offer = offers.offer(actor, self.repository)
        member = actor.member
        introduction = (
            f"You act for {member} ({member.role}) in the workspace {actor.workspace.slug}"
            f"{f', project {project}' if project else ''}."
            f" Projects: {', '.join(map(str, actor.projects)) or 'none'}.\n"
            f"Your run id is {run.pk if run else 0}: pass it as `run` to the other tools."
        )
        return [introduction, offer, core.context]


class Recall(Tool):
    """Load all of memory for your project, beyond the pinned rules. Call it before real work,
    unless the session began with it."""

    name = "recall"
    hints = READS

    query: str = Field("", description="What you are about to do. Relevant notes come first.")
    project: str = ""
    max_chars: Id = RECALL_CHARS
    paths: list[str] = Field(
        [], max_length=limits.RUN_FILES, description="Files that you work on. Their notes come too."
    )

    def perform(self, visit: Visit) -> list[str]:
        project = visit.actor.working_in(self.project or visit.project)
        given = recall(
            visit.actor, project, query=self.query, max_chars=self.max_chars, paths=self.paths
        )
        with runs.if_it_can_be_recorded():
            run = visit.run or runs.open_run(visit.actor, project=self.project or visit.project)
            runs.record_recall(run, given)
        return [given.context or "max_chars is too small for any note."]


class Search(Tool):
    """Find notes by words or meaning, in any language, best first."""

    name = "search"
    hints = READS

    query: str
    project: str = Field("", description="Only this project's notes.")
    topic: str = ""
    kind: str = ""
    status: Literal["active", "checking", "conflicted", "stale", "superseded", "archived"] = (
        "active"
    )
    limit: int = Field(10, gt=0, le=50)

    def perform(self, visit: Visit) -> list[str]:
        filters = search.Filters(
            q=self.query, **self.model_dump(include={"project", "topic", "kind", "status"})
        )
        if not (found := search.find(visit.actor, filters)):
            return [f"No {self.status} note matches."]
        shown = found[: self.limit]
        return [f"{len(shown)} of {len(found)} {self.status} notes:\n{texts.listing(visit, shown)}"]


class Open(Tool):
    """Read one note in full, with its source, links and version."""

    name = "open"
    hints = READS

    id: Id

    def perform(self, visit: Visit) -> list[str]:
        shown = display.show(visit.actor, self.id)
        return [
            texts.listing(visit, [self.id]),
            f"{texts.standing(shown.note)}\n{texts.details(shown)}",
            texts.rules(visit, shown.resources, besides=self.id),
        ]


class Remember(Tool):
    """Save one lasting note that later runs should know: a correction, convention, decision or
    hard-won lesson. Never save secrets, task progress or details of one job."""

    name = "remember"

    text: str = Field(
        description="Self-contained, in the person's language, 500 characters at most."
    )
    kind: str = Field("", description="rule, fact, lesson, decision, constraint or reference.")
    scope: Literal["personal", "project", "workspace"] | None = Field(
        None, description="Who it is for. Personal, unless it clearly holds for the whole team."
    )
    project: str = Field("", description="For the project scope. Default: yours.")
    topic: str = Field("", description="Leave out to have it filed.")
    rationale: str = Field("", description="Why, for a decision.")
    dictated: bool = Field(
        False,
        description="Only for an explicit lasting instruction of the person. Pins it.",
    )
    quote: str = Field("", description="The person's own words. Needed with dictated.")
    resources: list[str] = Field(
        [], max_length=limits.LINKS, description="Keys such as card:ENG-12 that it is about."
    )
    links: list[Id] = Field([], max_length=limits.LINKS, description="Related notes.")
    supersedes: Id | None = Field(None, description="An unpinned note that it replaces.")
    conflicts_with: Id | None = Field(None, description="A pinned note that it contradicts.")
    paths: list[str] = Field([], max_length=MOST_GLOBS, description=PATHS)
    expires_at: str | None = Field(None, description=END)

    def perform(self, visit: Visit) -> list[str]:
        project = self.project or (visit.project if self.scope == "project" else "")
        draft = Draft(
            **self.model_dump(exclude={"project", "run"}), project=project, run=visit.run_id
        )
        decision = gate.submit(visit.actor, draft)
        return [
            " ".join(
                [f"Outcome: {decision.outcome}.", texts.standing(decision.note), *decision.notices]
            ),
            texts.closest_pins(search.closest_pins(visit.actor, decision.note)),
            texts.rules(visit, self.resources, besides=decision.note.pk),
        ]


class Update(Tool):
    """Correct an unpinned note. Only the fields that you give change."""

    name = "update"
    hints = CHANGES

    id: Id
    version: Id | None = Field(None, description="The version that you read.")
    text: str | None = None
    kind: str | None = None
    topic: str | None = None
    rationale: str | None = None
    paths: list[str] | None = Field(None, max_length=MOST_GLOBS)
    expires_at: str | None = Field(None, description="Empty for no end.")

    def perform(self, visit: Visit) -> list[str]:
        edit = actions.Edit(**self.model_dump(exclude={"id", "run"}, exclude_unset=True))
        actions.edit_note(visit.actor, self.id, edit)
        return _after_change(visit, self.id)


class Forget(Tool):
    """Archive an unpinned note that is wrong or outdated. A person can restore it."""

    name = "forget"
    hints = CHANGES

    id: Id
    version: Id | None = Field(None, description="The version that you read.")

    def perform(self, visit: Visit) -> list[str]:
        actions.archive_note(visit.actor, self.id, version=self.version)
        return _after_change(visit, self.id)


class RulesFor(Tool):
    """Get the rules for a card, collection or other resource before you touch it."""

    name = "rules_for"
    hints = READS

    resource: str = Field(description="Its key, such as card:ENG-12.")

    def perform(self, visit: Visit) -> list[str]:
        return [texts.rules(visit, [self.resource]) or "No rule is linked to this resource."]


class DeclineSetUp(Tool):
    """Call this when the person does not want to be asked again about setting up memory."""

    name = "decline_setup"

    repository: str = Field("", description="Leave out to decline for every repository.")

    def perform(self, visit: Visit) -> list[str]:
        offers.decline(visit.actor, self.repository.strip())
        return ["Set-up will not be offered again."]


def _after_change(visit: Visit, note_id: int) -> list[str]:
    shown = display.show(visit.actor, note_id)
    return [texts.standing(shown.note), texts.rules(visit, shown.resources, besides=note_id)]


TOOLS: dict[str, type[Tool]] = {
    tool.name: tool
    for tool in (WhoAmI, Recall, Search, Open, Remember, Update, Forget, RulesFor, DeclineSetUp)
}
