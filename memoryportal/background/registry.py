"""The kinds of job. A row stores its kind's name, which stays the same when the code moves."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Subject(Enum):
    """What a job's `subject_id` stands for, and so who may know of the job."""

    NOTE = auto()
    CONVERSATION = auto()
    CARD = auto()
    NOTIFICATION = auto()
    NOTHING_PRIVATE = auto()


class Task(NamedTuple):
    path: str
    subject: Subject
    label: StrOrPromise
    # How many subjects its function takes in one call.
    at_once: int = 1


TASKS = {
    "check_note": Task(
        "conflicts.tasks.check_note", Subject.NOTE, _("Check a note against the pins")
    ),
    "sweep_for_pin": Task(
        "conflicts.tasks.sweep_for_pin", Subject.NOTE, _("Check other notes against a pin")
    ),
    "compare_with_peers": Task(
        "conflicts.paraphrases.compare_with_peers", Subject.NOTE, _("Look for a note's paraphrases")
    ),
    "file_note": Task(
        "topics.tasks.file_note", Subject.NOTE, _("File a note under a topic"), at_once=4
    ),
    "review_topic": Task(
        "topics.tasks.review_name", Subject.NOTHING_PRIVATE, _("See what a renamed topic is for")
    ),
    "renew_embeddings": Task(
        "notes.embeddings.renew_some", Subject.NOTHING_PRIVATE, _("Index notes by meaning")
    ),
    "measure_pins": Task(
        "notes.recall.skeleton.warn_if_pins_overflow",
        Subject.NOTHING_PRIVATE,
        _("See whether the pins fit the skeleton"),
    ),
    "evaluate_conversation": Task(
        "memoryportal.learning.conversations.evaluate",
        Subject.CONVERSATION,
        _("Learn from a conversation"),
    ),
    "evaluate_card": Task(
        "memoryportal.learning.cards.evaluate", Subject.CARD, _("Learn from a card's comments")
    ),
    "mail_notification": Task(
        "memoryportal.background.email.send_notification",
        Subject.NOTIFICATION,
        _("Send a notification by e-mail"),
    ),
    "deliver_webhook": Task(
        "memoryportal.webhooks.tasks.deliver", Subject.NOTHING_PRIVATE, _("Send a webhook")
    ),
    "mail_reset_link": Task(
        "memoryportal.background.password_reset.send_link",
        Subject.NOTHING_PRIVATE,
        _("Send a link to reset a password"),
    ),
}
_NAMES = {task.path: name for name, task in TASKS.items()}


def name_of(function: Callable[[int], None]) -> str:
    """A function that is not listed goes by its dotted path, as all did in version 0.1.0."""
    path = f"{function.__module__}.{function.__name__}"
    return _NAMES.get(path, path)


def function_named(name: str) -> Callable[..., None]:
    function: Callable[..., None] = import_string(TASKS[name].path if name in TASKS else name)
    return function
