"""What an agent hands in when its run is over."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils import translation
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import NotFound, Refusal, TooLong
from memoryportal.core.text import without_secrets
from memoryportal.learning import messages
from memoryportal.learning.models import Conversation
from memoryportal.workspaces.actor import Actor
from notes import gate
from notes.drafts import Draft, Origin
from notes.models import Kind, Run, Source
from notes.recall.runs import runs_of

MOST_LEARNINGS = limits.LEARNINGS
MOST_ATTEMPTS = limits.ATTEMPTS
FAILURES_FOR_A_LESSON = 2


@dataclass(frozen=True)
class Attempt:
    operation: str
    approach: str
    ok: bool
    error: str = ""


@dataclass(frozen=True)
class Ending:
    """One refusal costs no other note."""

    learnings: list[gate.Decision | Refusal]
    lessons: list[gate.Decision | Refusal]
    feedback: int


def finish_run(
    actor: Actor,
    run_id: int,
    *,
    learnings: Sequence[Draft] = (),
    feedback: Sequence[str] = (),
    attempts: Sequence[Attempt] = (),
) -> Ending:
    actor.require_member_rights()
    if not (run := runs_of(actor).filter(pk=run_id).first()):
        raise NotFound(_("run is not one of yours. Use the id that starting a run gave you."))
    with translation.override(actor.member.user.language):
        lessons = list(_lessons(attempts, run))
    if max(len(learnings), len(lessons)) > MOST_LEARNINGS or len(attempts) > MOST_ATTEMPTS:
        raise TooLong(
            _("A run hands in at most %(learnings)d learnings and %(attempts)d attempts.")
            % {"learnings": MOST_LEARNINGS, "attempts": MOST_ATTEMPTS}
        )
    # Whatever the token, these are an agent's words.
    agent = actor.as_agent()
    accepted = _receive_feedback(agent, run, feedback) if feedback else 0
    return Ending(
        learnings=[_submit(agent, run, draft) for draft in learnings],
        lessons=[_submit(agent, run, draft) for draft in lessons],
        feedback=accepted,
    )


def _receive_feedback(agent: Actor, run: Run, feedback: Sequence[str]) -> int:
    return messages.receive(
        agent,
        channel=Conversation.Channel.RUN,
        thread=str(run.pk),
        messages=[messages.Incoming("", text) for text in feedback],
        project=run.project.slug if run.project else None,
        final=True,
        # The gate holds a chat run to dictation, and the person's own feedback is no agent's note.
        run=run if run.mode == Run.Mode.TASK else None,
    )


def _submit(agent: Actor, run: Run, draft: Draft) -> gate.Decision | Refusal:
    try:
        return gate.submit(agent, replace(draft, run=run.pk, origin=Origin(Source.Channel.RUN)))
    except Refusal as refusal:
        return refusal


def _lessons(attempts: Sequence[Attempt], run: Run) -> Iterator[Draft]:
    failures: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        operation = _plain(attempt.operation)
        if not attempt.ok:
            failures[operation].append(attempt)
            continue
        failed = failures.pop(operation, [])
        # What works after failing unchanged was only flaky.
        changed = _plain(attempt.approach) not in {"", *(_plain(one.approach) for one in failed)}
        if len(failed) >= FAILURES_FOR_A_LESSON and changed:
            yield _lesson(attempt, failed, run)


def _lesson(success: Attempt, failed: list[Attempt], run: Run) -> Draft:
    names = {"operation": success.operation.strip(), "approach": success.approach.strip()}
    tries = (" → ".join(filter(None, (one.approach, one.error))) for one in failed)
    # Secrets go before the last cut, which could leave half of one.
    quote = without_secrets("\n".join(dict.fromkeys(tries))[: 4 * Source.QUOTE_LIMIT])
    return Draft(
        text=_("For “%(operation)s”, this worked after other tries failed: %(approach)s") % names,
        kind=Kind.LESSON,
        project=run.project.slug if run.project else None,
        quote=quote[: Source.QUOTE_LIMIT],
    )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
