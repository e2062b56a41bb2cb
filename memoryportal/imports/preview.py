"""What an import would do. Nothing is stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Forbidden, Refusal
from memoryportal.imports import readers
from memoryportal.imports.items import Item, Skipped
from memoryportal.imports.known import Known, awaits_pin, awaits_place
from memoryportal.imports.validators import destination, opens_project, vetted
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import ScopeKind
from notes.models import Note
from notes.placements import SEPARATOR

MOST_ITEMS = limits.IMPORT_ITEMS
# A text of this length means the same under any heading.
SELF_CONTAINED = 60


@dataclass
class Preview:
    new: list[Item] = field(default_factory=list)
    # In memory already, and to be pinned now.
    to_pin: list[Item] = field(default_factory=list)
    known: list[Item] = field(default_factory=list)
    # Of the known ones, those that now stand elsewhere in their file, or under another heading.
    to_place: list[Item] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # At least so many of the new notes will meet a ceiling.
    excess: int = 0


def preview(
    actor: Actor,
    files: Mapping[str, str],
    *,
    scope: str | None = None,
    project: str | None = None,
    pinned: bool = False,
) -> Preview:
    """The options are for files that do not say where their notes belong."""
    actor.require_member_rights()
    scope, project, may_pin = destination(actor, scope, project)
    if pinned and not may_pin:
        raise Forbidden(_("Pinning takes a person token, and for shared notes an admin's."))

    result, items, lost_pins = Preview(), [], 0
    for found in within_limit(readers.read(files)):
        if isinstance(found, Skipped):
            result.skipped.append(found)
            continue
        item = replace(
            found,
            scope=found.scope or scope,
            project=project if found.project is None else found.project,
            pinned=found.pinned or pinned,
        )
        try:
            items.append(vetted(actor, item))
        except Refusal as refusal:
            result.skipped.append(Skipped(item.file, item.line, refusal.message))
        else:
            lost_pins += item.pinned and not items[-1].pinned

    items = without_repeats(items, result.skipped)
    _sort_into(result, items, Known(actor, items))
    if lost_pins:
        result.notices.append(
            _(
                "Pins that this token cannot keep: %(count)d. They take a person token, and for"
                " shared notes an admin's. Importing again with one pins them."
            )
            % {"count": lost_pins}
        )
    if opened := {item.project or "" for item in result.new if opens_project(actor, item)}:
        result.notices.append(
            _("These projects will be added: %(slugs)s.") % {"slugs": ", ".join(sorted(opened))}
        )
    if excess := _excess(actor, result.new):
        result.excess = excess
        result.notices.append(
            _(
                "Memory has no room for at least %(count)d of these notes. Archive some, or have an"
                " admin raise the limit, and import again for the rest."
            )
            % {"count": excess}
        )
    return result


def within_limit(found: Iterator[Item | Skipped]) -> Iterator[Item | Skipped]:
    for count, each in enumerate(found, 1):
        if count > MOST_ITEMS:
            raise readers.too_many_items()
        yield each


def without_repeats(items: list[Item], skipped: list[Skipped]) -> list[Item]:
    """Items that travel together are a repeat only as a whole."""
    groups: list[list[Item]] = []
    for item in items:
        if item.placement.joint and groups and groups[-1][0].file == item.file:
            groups[-1].append(item)
        else:
            groups.append([item])
    first: dict[tuple[str | None, ...], Item] = {}
    kept = []
    for group in groups:
        item, words = group[0], (Note.fingerprint_of(each.text) for each in group)
        key = (item.scope, item.project, *item.paths, *words)
        earlier = first.setdefault((*key, item.section), item)
        if earlier is item and item.placement.instructs:
            # Teams keep one file for each client, with the same rules under another title.
            heading = item.section.rpartition(SEPARATOR)[2] * (len(item.text) < SELF_CONTAINED)
            twin = first.setdefault((*key, None, heading), item)
            earlier = item if twin.file == item.file else twin
        if earlier is item:
            kept += group
        else:
            reason = _("It repeats %(place)s.") % {"place": f"{earlier.file}:{earlier.line}"}
            skipped.append(Skipped(item.file, item.line, reason))
    return kept


def _sort_into(result: Preview, items: list[Item], known: Known) -> None:
    for item in items:
        if not (match := known.match_for(item)):
            result.new.append(item)
            continue
        item = replace(item, note=match.note.pk)
        if awaits_pin(match.note, item, in_old_form=match.in_old_form):
            result.to_pin.append(item)
            continue
        result.known.append(item)
        if awaits_place(known.actor, match, item):
            result.to_place.append(item)


def _excess(actor: Actor, new: list[Item]) -> int:
    """From the limits and the actor's own notes alone. The gate has the last word."""
    workspace = actor.workspace
    counted = Note.objects.visible_to(actor).filter(status__in=Note.COUNTED, follows="")
    personal = sum(item.scope == ScopeKind.PERSONAL for item in new)
    excess = max(
        len(new) + counted.count() - workspace.max_notes,
        personal + counted.exclude(scope__owner=None).count() - workspace.max_personal_notes,
    )
    return max(0, min(excess, len(new)))
