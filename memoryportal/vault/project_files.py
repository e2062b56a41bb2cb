"""Project cards and the log, as files. They only go out."""

from collections.abc import Iterator

from memoryportal.formats import vault_layout
from memoryportal.projects import queries
from memoryportal.vault import front_matter
from memoryportal.vault.overviews import unlinked
from memoryportal.workspaces.actor import Actor

STATE_FILE = "docs/CURRENT_STATE.md"


def files(actor: Actor) -> Iterator[tuple[str, str]]:
    properties: front_matter.Properties
    for card in queries.cards(actor):
        slug = card.project.slug
        properties = {
            "type": "project",
            "project_id": slug,
            "remote": card.repository,
            "state_file": STATE_FILE,
        }
        body = f"# {slug}\n\n{unlinked(card.purpose)}".strip()
        yield f"{vault_layout.PROJECTS}/{slug}.md", front_matter.render(properties, body)
    for entry in queries.log(actor):
        slug = entry.project.slug
        properties = {
            "type": "log",
            "created": front_matter.Date(entry.at.date().isoformat()),
            "project": slug,
            "by": str(entry.member),
            "commit": entry.commit,
            "branch": entry.branch,
            "report": entry.report,
        }
        body = f"{unlinked(entry.text)} → [[{vault_layout.PROJECTS}/{slug}]]"
        path = f"{vault_layout.LOGS}/{entry.at:%Y-%m-%d_%H%M}-{slug}-{entry.pk}.md"
        yield path, front_matter.render(properties, body)
