"""What an import would do. Nothing is stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden, Invalid, Refusal
from memoryportal.vault.importing import reading
from memoryportal.vault.importing.items import Item, Skipped
from memoryportal.vault.importing.known import Known, awaits_pin
from memoryportal.vault.importing.vetting import destination, opens_project, vetted
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import ScopeKind
from notes.models import Note

MOST_ITEMS = 10_000


@dataclass
class Preview:
    new: list[Item] = field(default_factory=list)
    # In memory already, and to be pinned now.
    to_pin: list[Item] = field(default_factory=list)
    known: list[Item] = field(default_factory=list)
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
    for found in _within_limit(reading.read(files)):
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


def _within_limit(found: Iterator[Item | Skipped]) -> Iterator[Item | Skipped]:
    for count, each in enumerate(found, 1):
        if count > MOST_ITEMS:
            raise Invalid(
                _("These files hold more than %(limit)d items. Import a smaller folder.")
                % {"limit": MOST_ITEMS}
            )
        yield each


def _sort_into(result: Preview, items: list[Item], known: Known) -> None:
    first: dict[tuple[str | None, ...], Item] = {}
    for item in items:
        earlier = first.setdefault((item.scope, item.project, Note.fingerprint_of(item.text)), item)
        if earlier is not item:
            place = f"{earlier.file}:{earlier.line}"
            reason = _("It repeats %(place)s.") % {"place": place}
            result.skipped.append(Skipped(item.file, item.line, reason))
        elif note := known.note_for(item):
            (result.to_pin if awaits_pin(note, item) else result.known).append(item)
        else:
            result.new.append(item)


def _excess(actor: Actor, new: list[Item]) -> int:
    """From the limits and the actor's own notes alone. The gate has the last word."""
    workspace = actor.workspace
    counted = Note.objects.visible_to(actor).filter(status__in=Note.COUNTED)
    personal = sum(item.scope == ScopeKind.PERSONAL for item in new)
    excess = max(
        len(new) + counted.count() - workspace.max_notes,
        personal + counted.exclude(scope__owner=None).count() - workspace.max_personal_notes,
    )
    return max(0, min(excess, len(new)))
