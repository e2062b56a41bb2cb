from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from memoryportal.retention import prune_runs
from memoryportal.workspaces.models import Notification, Scope
from notes.metrics import measure
from notes.models import Note, Run, RunEntry
from notes.recall.usage import roll_up_runs

LONG_AGO = timezone.now() - timedelta(days=100)


def old_run(api, **fields):
    run_id = api.run(**fields)["id"]
    Run.objects.filter(pk=run_id).update(started_at=LONG_AGO)
    return run_id


def run_ids():
    return set(Run.objects.values_list("pk", flat=True))


def test_old_runs_go_once_counted_and_change_no_figure(cast):
    def figures():
        return [*Note.objects.values(), *Scope.objects.values(), measure(cast.admin.actor)]

    cast.agent.add("Given at the start")
    old, opened_lately, opened_long_ago = (old_run(cast.agent) for _ in range(3))
    recent = cast.agent.run()["id"]
    prune_runs()
    assert len(run_ids()) == 4

    roll_up_runs()
    later = cast.agent.add("Opened afterwards")
    cast.agent.get(f"notes/{later}", run=opened_long_ago)
    RunEntry.objects.update(at=LONG_AGO)
    cast.agent.get(f"notes/{later}", run=opened_lately)
    prune_runs()
    assert run_ids() == {opened_lately, opened_long_ago, recent}

    roll_up_runs()
    before = figures()
    prune_runs()
    roll_up_runs()
    assert run_ids().isdisjoint({old, opened_long_ago})
    assert (run_ids(), figures()) == ({opened_lately, recent}, before)
    assert cast.agent.note(later)["run_count"] == 2


def test_a_run_that_wrote_a_note_stays_and_confirmation_works_as_before(cast):
    wrote, waiting = old_run(cast.agent), cast.agent.run()["id"]
    note_id = cast.agent.add("CI uses Python 3.12", run=wrote)
    roll_up_runs()
    prune_runs()
    assert cast.agent.note(note_id)["source"]["run"] == wrote
    assert not cast.agent.submit("CI uses Python 3.12", run=wrote)["note"]["confirmed"]
    assert cast.agent.submit("CI uses Python 3.12", run=waiting)["note"]["confirmed"]


def test_only_long_read_notifications_and_expired_sessions_go(cast):
    notifications = cast.admin.member.notifications
    unread, read_lately, _read_long_ago = (
        notifications.create(kind=Notification.Kind.MEMORY_FULL, read_at=read_at)
        for read_at in (None, timezone.now(), LONG_AGO)
    )
    notifications.update(created_at=LONG_AGO)
    browser = cast.admin.browser
    Session.objects.create(session_key="expired", expire_date=LONG_AGO)
    prune_runs()
    assert set(notifications.all()) == {unread, read_lately}
    assert Session.objects.get().pk == browser.session.session_key
