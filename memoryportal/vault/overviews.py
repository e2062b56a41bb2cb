"""The core, which is always loaded, and the index, which leads to everything else."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memoryportal.formats import vault_layout
from memoryportal.judge.differences import between
from memoryportal.projects import queries
from memoryportal.workspaces.actor import Actor
from notes.models import Note, NoteQuerySet, Status
from notes.recall import lines

REMAINDER = "- {count} more did not fit here. They are in [[INDEX]].\n"


class Item(NamedTuple):
    words: str
    link: str
    # Equal for items that say the same.
    gist: str

    @property
    def line(self) -> str:
        return f"{self.words} → {self.link}\n"


def files(
    actor: Actor, notes: NoteQuerySet, listed: list[Note], names: dict[int, str]
) -> Iterator[tuple[str, str]]:
    by_id = {note.pk: note for note in listed}
    active = [line for line in lines.load(notes.active(), actor.scopes) if line.note_id in by_id]
    yield vault_layout.INDEX, _index(actor, active, by_id, names)

    member, workspace = actor.member, actor.workspace
    who = f"{member} ({member.role}) in the workspace {workspace.slug}"
    headings = {
        vault_layout.MEMORY_FILE: "# Pinned and confirmed for the whole workspace\n\n",
        vault_layout.USER_FILE: f"# Who I am\n\nI am {unlinked(who)}.\n\n",
    }
    items = defaultdict(list)
    for line in sorted(active, key=lambda line: (not line.pinned, not line.is_rule)):
        if line.pinned or line.confirmed:
            note = by_id[line.note_id]
            scope = actor.scopes[note.scope_id]
            path = vault_layout.USER_FILE if scope.is_personal else vault_layout.MEMORY_FILE
            if scope.project:
                path = vault_layout.project_core(scope.project.slug)
                headings[path] = f"# Pinned and confirmed for the project {scope.project} only\n\n"
            said = " ".join((*note.paths, note.section, note.text))
            gist = " ".join(said.casefold().split()).rstrip(".!")
            items[path].append(Item(unlinked(line.full), f"[[{names[note.pk]}]]", gist))

    headings[vault_layout.PROJECTS_FILE] = "# What I work on\n\n"
    for card in queries.cards(actor):
        slug = card.project.slug
        words = ": ".join(filter(None, (slug, lines.plain(card.purpose))))
        items[vault_layout.PROJECTS_FILE].append(
            Item(f"- {unlinked(words)}", _card_link(slug), slug)
        )
    for path, heading in headings.items():
        yield path, heading + _within(vault_layout.budget(path) - len(heading), items[path])


def unlinked(text: str) -> str:
    """A link in a note's text is that note's own, and may be cut short here."""
    return text.strip().replace("[[", "[\\[").replace("[[", "[\\[")


def _within(room: int, items: list[Item]) -> str:
    if _length(items) > room:
        items = _merged(items)
    if _length(items) > room:
        room -= len(REMAINDER.format(count=len(items)))
    kept = []
    for item in items:
        if len(item.line) <= room:
            kept.append(item.line)
            room -= len(item.line)
    left = len(items) - len(kept)
    return "".join(kept) + REMAINDER.format(count=left) * bool(left)


def _merged(items: list[Item]) -> list[Item]:
    by_gist: dict[str, Item] = {}
    for item in items:
        first = by_gist.get(item.gist)
        if first and between(*(each.words.partition("] ")[2] for each in (first, item))):
            by_gist[item.link] = item  # such as MB and Mb
        else:
            by_gist[item.gist] = first._replace(link=f"{first.link} {item.link}") if first else item
    return list(by_gist.values())


def _length(items: list[Item]) -> int:
    return sum(len(item.line) for item in items)


def _card_link(slug: str) -> str:
    return f"[[{vault_layout.PROJECTS}/{slug}]]"


def _index(
    actor: Actor, active: list[lines.Line], by_id: dict[int, Note], names: dict[int, str]
) -> str:
    sections = defaultdict(list)
    for line in sorted(active, key=lambda line: (by_id[line.note_id].topic.name, line.note_id)):
        note = by_id[line.note_id]
        project = actor.scopes[note.scope_id].project
        marks = f" (project {project})" * bool(project)
        marks += " (provisional)" * (not note.confirmed and not note.pinned)
        title = unlinked(lines.topic_title(note.topic.name))
        sections[title].append(f"{unlinked(line.short)}{marks} → [[{names[note.pk]}]]\n")
    # Without their words, which no agent is to act on.
    waiting = [n for n in by_id.values() if n.status != Status.ACTIVE and not n.is_retired]
    lists = [
        *sections.items(),
        ("Project cards", [f"- {_card_link(project.slug)}\n" for project in actor.projects]),
        ("Not in force", [f"- {note.status}: [[{names[note.pk]}]]\n" for note in waiting]),
    ]
    return "# Index\n" + "".join(
        f"\n## {title}\n\n{''.join(rows)}" for title, rows in lists if rows
    )
