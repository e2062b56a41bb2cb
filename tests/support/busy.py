"""Fills a workspace that `team_maker` made, through the gate. It runs in the portal's shell."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from memoryportal.projects.actions import create_project
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Workspace
from notes import gate, sharing
from notes.drafts import Draft
from notes.models import Link, Note
from notes.recall.runs import start_run

TOPICS = ("Code", "Writing", "Environment", "People")
KINDS = ("fact", "lesson", "reference", "rule")
TEXTS = (
    "The legacy importer skips column {} of the supplier's sheet without a warning.",
    "Worker {} reads its settings from the environment, and needs a restart after a change.",
    "Customer {} gets invoices on the first working day of the month, as one PDF.",
    "Ödeme step {} of the checkout needs a test.",
    "Release {} notes are written for customers, in plain words and without ticket numbers.",
)


@transaction.atomic
def fill(slug, count):
    """For every 1,000 notes, one of each thing that waits for a person, and 100 runs."""
    workspace = Workspace.objects.get(slug=slug)
    if not workspace.projects.filter(slug="web").exists():
        create_project(workspace, "web")
    admin, member = (Actor(each) for each in workspace.members.order_by("role", "pk"))
    agent = member.as_agent()

    def add(actor, text, **fields):
        return gate.submit(actor, Draft(text=text, **{"scope": "workspace", **fields})).note

    for n in range(count):
        add(agent, TEXTS[n % 5].format(n), kind=KINDS[n % 4], topic=TOPICS[n // 3 % 4])
    add(agent, "One stylesheet for all pages.", scope="project", project="web", kind="fact")
    for n in range(count // 1_000):
        pin = add(admin, f"Use pnpm in folder {n}.", kind="rule")
        add(agent, f"Use npm in folder {n}.", conflicts_with=pin.pk)
        older, newer, idle = (add(agent, f"{words} {n}.", kind="fact") for words in "ABC")
        Link.objects.create(origin=newer, target=older, kind=Link.Kind.DOUBTS)
        Note.objects.filter(pk=idle.pk).update(status="stale")
        sharing.share_note(member, add(member, f"Offer {n}.", scope="personal").pk)
        failed = workspace.jobs.filter(task="file_note", subject_id=pin.pk)
        failed.update(failure="MemoryError", due_at=timezone.now() + timedelta(hours=1))
    for _run in range(count // 10):
        start_run(agent, client="claude-code")
