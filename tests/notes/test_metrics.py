from datetime import timedelta

from django.utils import timezone

from notes import metrics
from notes.models import Note
from notes.recall.usage import roll_up_runs


def test_a_case_worked_out_by_hand(cast):
    """Five shared notes: one archived, and of the four active ones three came with a token."""
    cast.agent.delete(f"notes/{cast.agent.add('Archived')}")
    for text in ("Used today", "Used 31 days ago"):
        cast.agent.add(text)
    cast.admin.browser.post("/w/team/notes/new/", {"text": "By hand", "place": "workspace"})
    cast.agent.add("By hand")  # a second source does not change where it came from
    cast.agent.run()
    roll_up_runs()
    Note.objects.filter(text__contains="31").update(last_run_at=timezone.now() - timedelta(days=31))
    cast.agent.add("Never used", kind="fact")

    measured = metrics.measure(cast.admin.actor)
    assert (measured.archived_percent, measured.from_outside, measured.in_use) == (20, 3, 2)
    assert measured.skeleton_chars == len(cast.admin.agent.get("skeleton").json()["context"])

    cast.owner.by_hand.add("A personal pin", scope="personal")
    cast.agent.delete(f"notes/{cast.agent.add('Personal too', scope='personal')}")
    assert metrics.measure(cast.admin.actor) == measured
    assert metrics.measure(cast.owner.actor).archived_percent == 29
