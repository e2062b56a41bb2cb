from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from tests.support.cast import run_jobs


@pytest.fixture
def wait(monkeypatch):
    """Lets seconds pass, and the worker do what is then due."""
    passed = []

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(seconds=sum(passed))

    monkeypatch.setattr(timezone, "datetime", Clock)

    def wait(seconds):
        passed.append(seconds)
        run_jobs()

    return wait
