"""The text that a run starts with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Project, Workspace
from notes import lines, search
from notes.lines import Line
from notes.models import Run

DEFAULT_MAX_CHARS = 100_000

SHORTENED = "\nA line ending in … is shortened; open its id for the whole note.\n"
LEFT_OUT = "\n{count} more notes were left out; search memory to fetch them.\n"


@dataclass(frozen=True)
class Memory:
    """All that one member's run in one project could be given."""

    lines: list[Line]
    topic_names: dict[int, str]
    # Provisional notes that are found by search only.
    withheld: int


@dataclass(frozen=True)
class Recall:
    context: str
    full: int
    indexed: int
    omitted: int
    # Packed as a run stores them.
    full_ids: str = ""
    indexed_ids: str = ""


_memories = RevisionCache[Memory](size=64)
_recalls = RevisionCache[Recall](size=128)


def recall(
    actor: Actor, project: Project | None, *, query: str = "", max_chars: int = DEFAULT_MAX_CHARS
) -> Recall:
    workspace = actor.workspace
    memory = memory_for(actor, project)

    def build(relevant: Sequence[int] = ()) -> Recall:
        return compose(memory, relevant, budget=workspace.full_recall_chars, max_chars=max_chars)

    usual = _recalls.get((actor.member.pk, project, max_chars), _revision(workspace), build)
    # A query only chooses among notes, so it matters only when not all of them fit.
    if query.strip() and usual.full < len(memory.lines):
        return build(search.rank(actor, query))
    return usual


def memory_for(actor: Actor, project: Project | None) -> Memory:
    actor.require_member_rights()

    def build() -> Memory:
        project_id = project.pk if project else None
        scopes = [pk for pk, s in actor.scopes.items() if s.enters_run(actor.member.pk, project_id)]
        return load_memory(actor.workspace, scopes)

    return _memories.get((actor.member.pk, project), _revision(actor.workspace), build)


def load_memory(workspace: Workspace, scope_ids: list[int]) -> Memory:
    everything = lines.load(workspace.notes.filter(scope__in=scope_ids).active(), scope_ids)
    loaded = everything
    if workspace.require_confirmation:
        loaded = [line for line in everything if line.confirmed or line.pinned]
    names = dict(workspace.topics.values_list("pk", "name"))
    # A topic can be merged away between the two queries.
    names |= {line.topic_id: "Other" for line in loaded if line.topic_id not in names}
    names = {topic_id: lines.plain(name) for topic_id, name in names.items()}
    return Memory(loaded, names, withheld=len(everything) - len(loaded))


def compose(memory: Memory, relevant: Sequence[int], *, budget: int, max_chars: int) -> Recall:
    rank = {note_id: place for place, note_id in enumerate(relevant)}
    # The sort is stable and the lines come newest first.
    by_worth = sorted(
        memory.lines,
        key=lambda n: (not n.pinned, not (n.pinned or n.is_rule), rank.get(n.note_id, len(rank))),
    )
    texts = _choose_lengths(by_worth, rank, budget)
    total = len(by_worth) + memory.withheld
    headings = {topic_id: f"\n## {name}\n" for topic_id, name in memory.topic_names.items()}

    def frame(shortened: bool, left_out: int) -> str:
        return SHORTENED * shortened + LEFT_OUT.format(count=left_out) * bool(left_out)

    room = max_chars - len(lines.OPENING) - len(lines.CLOSING)
    any_shortened = any(texts[line.note_id] != line.full for line in by_worth)
    kept = _fit(by_worth, texts, headings, room - len(frame(any_shortened, memory.withheld)))
    if len(kept) < len(by_worth):
        # What matters most is not dropped to make room for explaining shortened lines.
        room -= len(frame(False, total))
        kept = _fit(by_worth, texts, headings, room, first_shortened_costs=len(SHORTENED))

    full = [line.note_id for line in kept if texts[line.note_id] == line.full]
    indexed = [line.note_id for line in kept if texts[line.note_id] != line.full]
    by_topic = defaultdict(list)
    for line in kept:
        by_topic[line.topic_id].append(texts[line.note_id])
    body = "".join(
        heading + "".join(by_topic[topic_id])
        for topic_id, heading in headings.items()
        if topic_id in by_topic
    )
    omitted = total - len(kept)
    context = lines.OPENING + body + frame(bool(indexed), omitted) + lines.CLOSING
    if len(context) > max_chars:
        return Recall("", full=0, indexed=0, omitted=total)
    return Recall(context, len(full), len(indexed), omitted, Run.pack(full), Run.pack(indexed))


def _choose_lengths(by_worth: list[Line], rank: Mapping[int, int], budget: int) -> dict[int, str]:
    """Each note's line: in full while the budget lasts, and always for pins and rules."""
    if sum(len(line.full) for line in by_worth) <= budget:
        return {line.note_id: line.full for line in by_worth}
    texts = {n.note_id: n.full if n.pinned or n.is_rule else n.short for n in by_worth}
    room = budget - sum(len(n.full) for n in by_worth if n.pinned or n.is_rule)
    for line in by_worth:
        deserving = line.note_id in rank or line.confirmed
        if deserving and texts[line.note_id] != line.full and len(line.full) <= room:
            texts[line.note_id] = line.full
            room -= len(line.full)
    return texts


def _fit(
    by_worth: list[Line],
    texts: Mapping[int, str],
    headings: Mapping[int, str],
    room: int,
    first_shortened_costs: int = 0,
) -> list[Line]:
    kept, topics = [], set()
    for line in by_worth:
        text = texts[line.note_id]
        shortened = text != line.full
        cost = len(text) + first_shortened_costs * shortened
        cost += 0 if line.topic_id in topics else len(headings[line.topic_id])
        if cost <= room:
            kept.append(line)
            topics.add(line.topic_id)
            room -= cost
            first_shortened_costs *= not shortened
    return kept


def _revision(workspace: Workspace) -> tuple[object, object]:
    return workspace.revision, workspace.access_revision
