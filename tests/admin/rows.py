"""Rows of every model in the admin, and the pages that show them."""

from memoryportal.admin.urls import site
from memoryportal.background.models import Job
from memoryportal.projects.actions import create_project
from memoryportal.pull_requests.actions import save_inlet
from memoryportal.webhooks.actions import add_webhook
from memoryportal.workspaces import invitations
from notes.models import Link, Note
from tests.support.cast import Person

LISTS = [f"{model._meta.app_label}/{model._meta.model_name}/" for model in site._registry]


def add_rows(cast, numbers):
    for n in numbers:
        member = Person(cast.workspace, f"member-{n}")
        project = create_project(cast.workspace, f"project-{n}").slug
        agent, fields = member.agent, {"project": project, "kind": "fact", "topic": f"Topic {n}"}
        agent.post(f"projects/{project}/log", text="Closed", commit="a" * 40)
        pin = cast.pin(f"Pin {n}", **fields)
        agent.add(f"Held {n}", conflicts_with=pin, **fields)
        older, newer, stale = (
            agent.add(f"{word} {n}", **fields) for word in ("Old", "New", "Idle")
        )
        agent.patch(f"notes/{older}", text=f"Older {n}")
        Link.objects.create(origin_id=newer, target_id=older, kind=Link.Kind.DOUBTS)
        Note.objects.filter(pk=stale).update(status="stale")
        offered = agent.add(f"Offered {n}", scope="personal")
        member.by_hand.post(f"notes/{offered}/share", project=project)
        invitations.invite(cast.admin.actor, label=f"Guest {n}", role="member")
        agent.run(project=project)
        actor = cast.admin.actor
        save_inlet(actor, None, label=f"Shop {n}", host="github.com", project=project, agents="bot")
        add_webhook(actor, label=f"Chat {n}", url="https://chat.example.com/hooks/key")
        Job.objects.filter(task="file_note", subject_id=pin).update(failure="KeyError")


def pages(person, root="/w/team/manage/"):
    """The front page, and each model's pages for one of its rows."""
    urls = [root]
    for model, model_admin in site._registry.items():
        base = f"{root}{model._meta.app_label}/{model._meta.model_name}/"
        row = model_admin.visible(person.actor).order_by("pk").first()
        urls += [base, *[f"{base}add/"] * bool(model_admin.add_form)]
        urls += [f"{base}{row.pk}/{page}/" for page in model_admin.pages if page != "changelist"]
    return urls
