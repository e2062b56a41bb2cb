"""Notes that an admin moves here from another workspace bring their project and topic along."""

from memoryportal.projects import actions
from memoryportal.workspaces.actor import Actor
from topics.actions import add_topic
from topics.models import Topic


def opens_project(actor: Actor, slug: str | None) -> bool:
    return actor.is_admin and bool(slug) and not actor.find_project(slug or "")


def open_project_and_topic(actor: Actor, *, project: str | None, topic: str) -> None:
    if project and opens_project(actor, project):
        actions.add_project(actor, project)
        actor.workspace.refresh_from_db(fields=["access_revision"])
    # Left to the gate, a team's own topic would be marked as an agent's.
    if topic and actor.is_admin and not Topic.objects.named(actor.workspace, topic):
        add_topic(actor, topic)
