"""What a run is given, cached for as long as its notes do not change."""

from collections.abc import Sequence

from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Project, Workspace
from notes.paths import clean_files
from notes.recall import search
from notes.recall.context import Memory, Recall, compose
from notes.recall.recallable import load_memory

DEFAULT_MAX_CHARS = 100_000

_recalls = RevisionCache[Recall](size=128)


def recall(
    actor: Actor,
    project: Project | None,
    *,
    query: str = "",
    max_chars: int = DEFAULT_MAX_CHARS,
    paths: Sequence[str] = (),
) -> Recall:
    workspace = actor.workspace
    memory, files = memory_for(actor, project), clean_files(paths, query)

    def build(relevant: Sequence[int] = ()) -> Recall:
        budget = workspace.full_recall_chars
        return compose(memory, relevant, budget=budget, max_chars=max_chars, paths=files)

    key = (actor.member.pk, project, max_chars)
    usual = build() if files else _recalls.get(key, revision_of(workspace, memory), build)
    # A query only chooses among notes, so it matters only when not all of them fit.
    if query.strip() and usual.indexed + usual.omitted > memory.withheld:
        return build(search.rank(actor, query))
    return usual


def memory_for(actor: Actor, project: Project | None) -> Memory:
    actor.require_member_rights()
    project_id = project.pk if project else None
    scopes = [pk for pk, s in actor.scopes.items() if s.enters_run(actor.member.pk, project_id)]
    return load_memory(actor.workspace, scopes)


def revision_of(workspace: Workspace, memory: Memory) -> tuple[object, ...]:
    """For caches of what is made from `memory` and the workspace's settings."""
    return memory.identity, workspace.full_recall_chars, workspace.session_chars
