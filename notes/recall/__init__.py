"""What a run is given, cached for as long as the workspace does not change."""

from collections.abc import Sequence

from django.utils import timezone

from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Project, Workspace
from notes.paths import clean_files
from notes.recall import lines, search
from notes.recall.context import Memory, Recall, compose

DEFAULT_MAX_CHARS = 100_000

_memories = RevisionCache[Memory](size=64)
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

    def build() -> Memory:
        project_id = project.pk if project else None
        scopes = [pk for pk, s in actor.scopes.items() if s.enters_run(actor.member.pk, project_id)]
        return load_memory(actor.workspace, scopes)

    stored = _memories.get((actor.member.pk, project), _revision(actor.workspace), build)
    return stored.at(timezone.now())


def load_memory(workspace: Workspace, scope_ids: list[int]) -> Memory:
    everything = lines.load(workspace.notes.filter(scope__in=scope_ids).active(), scope_ids)
    loaded = everything
    if workspace.require_confirmation:
        loaded = [line for line in everything if line.confirmed or line.pinned]
    names = {pk: lines.topic_title(name) for pk, name in workspace.topics.values_list("pk", "name")}
    # A topic can be merged away between the two queries.
    names |= {line.topic_id: "Other" for line in loaded if line.topic_id not in names}
    return Memory(loaded, names, withheld=len(everything) - len(loaded))


def revision_of(workspace: Workspace, memory: Memory) -> tuple[object, ...]:
    """For caches of what is made from `memory`, which also shrinks as its notes end."""
    return *_revision(workspace), len(memory.lines)


def _revision(workspace: Workspace) -> tuple[object, object]:
    return workspace.revision, workspace.access_revision
