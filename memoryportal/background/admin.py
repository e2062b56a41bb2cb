from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.confirmations import ask
from memoryportal.admin.options import PortalAdmin, Queue
from memoryportal.admin.sites import actor_of, site
from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.background.registry import TASKS, Subject
from memoryportal.learning.models import TaskCard
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Notification
from notes.models import Note

# What these say is about the workspace, and not about one member's own words.
FOR_ADMINS = ["memory_full", "pins_overflow", "member_removed", "you_were_removed", "conflict"]


@admin.register(Job, site=site)
class FailedJobAdmin(PortalAdmin[Job]):
    pages = ("changelist", "change")
    card = "admin/cards/job.html"
    introduction = _(
        "A job that fails is tried again, after ever longer pauses. The server's log says more."
    )
    actions = ["retry", "discard"]
    list_display = ["work", "failure", "attempts", "next_try"]
    list_filter = [filters.by_choice("task", _("Job"), ((k, t.label) for k, t in TASKS.items()))]
    search_fields = ["failure"]

    def visible(self, actor: Actor) -> QuerySet[Job]:
        """Without those that would show that a hidden note or someone's conversation exists."""
        notes = Note.objects.filter(scope__in=actor.shared_scopes)
        cards = TaskCard.objects.filter(Q(project=None) | Q(project__in=actor.all_projects))
        about_shared = Q(note_id=None) | Exists(notes.filter(pk=OuterRef("note_id")))
        mails = Notification.objects.filter(about_shared, kind__in=FOR_ADMINS)
        subjects = {
            Subject.NOTE: Q(Exists(notes.filter(pk=OuterRef("subject_id")))),
            Subject.CARD: Q(Exists(cards.filter(pk=OuterRef("subject_id")))),
            Subject.NOTIFICATION: Q(Exists(mails.filter(pk=OuterRef("subject_id")))),
            Subject.NOTHING_PRIVATE: Q(),
        }
        shown = Q(pk__in=[])
        for subject, condition in subjects.items():
            names = [name for name, task in TASKS.items() if task.subject == subject]
            shown |= Q(task__in=names) & condition
        return actor.workspace.jobs.filter(shown, failure__gt="")

    def queue(self, request: HttpRequest) -> Queue | None:
        return self.in_queue(self.visible(actor_of(request)))

    @admin.action(description=_("Try again now"))
    def retry(self, request: HttpRequest, rows: QuerySet[Job]) -> None:
        done = gettext("Queued. What fails again comes back here.")
        self.for_each(request, rows, jobs.retry_now, done)

    @admin.action(description=_("Give up…"))
    def discard(self, request: HttpRequest, rows: QuerySet[Job]) -> HttpResponse | None:
        says = [
            _("The work is not done. A note that waits for its check must be released by hand.")
        ]
        if page := ask(self, request, rows, button=_("Give up"), says=says.copy):
            return page
        self.for_each(request, rows, jobs.give_up, gettext("Removed."))
        return None

    @admin.display(description=_("Job"), ordering="task")
    def work(self, job: Job) -> str:
        is_for_a_note = TASKS[job.task].subject == Subject.NOTE
        return f"{job} (#{job.subject_id})" if is_for_a_note else str(job)

    @admin.display(description=_("Next try"), ordering="due_at")
    def next_try(self, job: Job) -> str:
        return columns.time(job.due_at)
