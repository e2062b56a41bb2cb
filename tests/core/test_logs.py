import io
import logging

import pytest
from django.db import IntegrityError, connection, transaction
from django.test import Client

from memoryportal.background import tasks
from memoryportal.core import outages
from notes.models import Note

PRIVATE = "Codename is " + "bluefinch"


@pytest.fixture
def log():
    """What the portal's own handler writes."""
    [handler] = [each for each in logging.root.handlers if each.name == "console"]
    stream = io.StringIO()
    usual = handler.setStream(stream)
    yield stream
    handler.stream = usual


def break_a_constraint():
    """PostgreSQL's message quotes the failing row, and ours adds the text for SQLite."""
    try:
        with transaction.atomic():
            Note.objects.update(status="wrong")
    except IntegrityError as error:
        raise ValueError(Note.objects.get().text) from error


def test_a_failing_scheduled_task_is_logged_without_the_row(cast, log):
    cast.agent.add(PRIVATE)
    tasks.run_scheduled(f"{__name__}.break_a_constraint")
    assert "IntegrityError" in log.getvalue() and "in break_a_constraint" in log.getvalue()
    assert "bluefinch" not in log.getvalue()


def test_a_failing_request_is_logged_without_the_row_or_the_key_in_its_link(cast, log):
    cast.agent.add(PRIVATE)

    def fail_once(execute, *query):
        connection.execute_wrappers.clear()
        break_a_constraint()

    connection.execute_wrappers.append(fail_once)
    response = Client(raise_request_exception=False).get("/join/bluefinch-key/")
    assert response.status_code == 500
    assert "/join/<str:key>/" in log.getvalue() and "IntegrityError" in log.getvalue()
    assert "bluefinch" not in log.getvalue()


def test_a_fault_in_our_own_query_is_no_outage(db):
    with (
        pytest.raises(Exception, match="no_such_table"),
        outages.skipped_during(),
        transaction.atomic(),
    ):
        connection.cursor().execute("SELECT 1 FROM no_such_table")
