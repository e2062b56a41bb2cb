"""A made-up team that runs a bicycle shop's web store. Every note passes the real gate."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from memoryportal.projects.actions import create_project
from memoryportal.workspaces import actions
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Token, Workspace
from notes import lifecycle
from notes.actions import archive_note
from notes.drafts import Draft
from notes.gate import submit
from notes.models import Event, Link, Note, Status
from notes.recall.runs import start_run
from notes.recall.usage import roll_up_runs
from notes.sharing import share_note

SLUG, ADMIN, MEMBER = "demo", "demo", "demo-member"

# Topic, kind, project, text.
FROM_AGENTS = [
    ("Working rules", "lesson", "", "Tickets without steps to reproduce took twice as long."),
    ("Working rules", "reference", "", "The on-call rota is the first tab of the team calendar."),
    ("Writing", "rule", "", "Release notes open with what customers can now do."),
    ("Writing", "rule", "", "Ürün açıklamalarında ölçüleri santimetre ve kilogram olarak yaz."),
    ("Code", "rule", "storefront", "Prices are whole cents; floats never touch money."),
    (
        "Code",
        "lesson",
        "storefront",
        "Checkout tests fail near midnight unless the clock is frozen.",
    ),
    ("Code", "constraint", "workshop-app", "The app must run on Android 10 workshop tablets."),
    ("Code", "reference", "storefront", "Design tokens live in packages/ui/tokens.json."),
    ("Environment", "fact", "", "CI uses Python 3.12 and PostgreSQL 16."),
    ("Environment", "fact", "", "Staging is rebuilt every night at 02:00 from anonymised orders."),
    ("Environment", "constraint", "", "The courier's API accepts 60 requests a minute."),
    ("Product decisions", "decision", "workshop-app", "Repair bookings are paid at pick-up."),
    ("People", "fact", "", "The workshop lead approves warranty claims and is off on Mondays."),
    ("People", "fact", "", "Muhasebe ekibi ayın son iki günü toplantıya katılmaz."),
    (
        "Customer rules",
        "rule",
        "",
        "Fleet customers get one invoice a month, with their PO number.",
    ),
    ("Customer rules", "constraint", "", "E-bike batteries cannot be shipped by air."),
    ("Inbox", "fact", "", "The courtyard gate is locked after 19:00."),
]
BY_HAND = [
    ("Working rules", "rule", "", "Ask before deleting data or changing anything in production."),
    ("Working rules", "rule", "", "Dağıtım salı ve perşembe yapılır, cuma günü yapılmaz."),
    ("Writing", "rule", "", "Write to customers in plain words, without exclamation marks."),
    ("Customer rules", "rule", "", "Refunds over 500 euros need a second person's approval."),
]


@transaction.atomic
def fill(password: str) -> Workspace:
    workspace = actions.create_workspace(SLUG, "Sample bicycle shop")
    Workspace.objects.filter(pk=workspace.pk).update(is_demo=True)
    for name in ("Storefront", "Workshop app"):
        create_project(workspace, "", name=name)
    admin, member = (_join(workspace, name, password) for name in (ADMIN, MEMBER))
    agent = Actor(member.member, Token.Kind.AGENT, client="claude-code")

    # The agents' notes come first, so that they need not wait for the model.
    for actor, rows in ((agent, FROM_AGENTS), (admin, BY_HAND)):
        for topic, kind, project, text in rows:
            _post(actor, text, kind, topic, project=project)
    _post(
        admin,
        "Customers can check out without an account.",
        "decision",
        "Product decisions",
        project="storefront",
        rationale="A third of baskets were abandoned at the sign-up form.",
    )
    for person in (admin, member):
        personal = "Give me the answer first and the reasoning after it."
        submit(person, Draft(text=personal, kind="rule", topic="Writing"))
    _add_history(admin, agent)
    return workspace


def _add_history(admin: Actor, agent: Actor) -> None:
    """One of each thing that waits for a person, an archived note, and a few runs."""
    pin = _post(admin, "Use pnpm for JavaScript packages, never npm.", "rule", "Code")
    reverse = "Install JavaScript packages with npm."
    _post(agent, reverse, "rule", "Code", conflicts_with=pin.pk)
    retired = _post(
        agent, "The shop runs on a rented server in the basement.", "fact", "Environment"
    )
    archive_note(admin, retired.pk)
    unused = _post(agent, "Last spring's catalogue is in the print folder.", "reference", "Writing")
    with changing(admin.workspace):
        unused.status, unused.fresh_at = Status.STALE, timezone.now() - timedelta(days=100)
        lifecycle.save(unused, Event.STALE, actor=None)
    older, newer = (
        _post(agent, f"Orders ship within {days} working days.", "fact", "Customer rules")
        for days in ("two", "five")
    )
    Link.objects.create(origin=newer, target=older, kind=Link.Kind.DOUBTS)
    # Left to a person, even where the model would be sure.
    Note.objects.filter(pk=older.pk).update(kept_apart=True)
    member = Actor(agent.member)
    offer = submit(member, Draft(text="Photograph bicycles from the drive side.", topic="Writing"))
    share_note(member, offer.note.pk)
    for project in (None, "storefront", "storefront", "workshop-app"):
        start_run(agent, project=project)
    roll_up_runs()


def _join(workspace: Workspace, name: str, password: str) -> Actor:
    user = actions.create_user(name)
    user.set_password(password)
    user.save()
    return Actor(actions.add_member(workspace, user, admin=name == ADMIN))


def _post(
    actor: Actor,
    text: str,
    kind: str,
    topic: str,
    *,
    project: str = "",
    rationale: str = "",
    conflicts_with: int | None = None,
) -> Note:
    draft = Draft(
        text=text,
        kind=kind,
        topic=topic,
        scope="project" if project else "workspace",
        project=project,
        rationale=rationale,
        conflicts_with=conflicts_with,
    )
    return submit(actor, draft).note
