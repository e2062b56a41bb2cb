import io

import pytest
from django.core.management import call_command


@pytest.fixture
def cast(transactional_db, cast, settings, tmp_path):
    """Backups read what is committed."""
    settings.DATA_DIR = tmp_path
    return cast


@pytest.fixture
def run():
    def run(*arguments):
        call_command(*map(str, arguments), stdout=(output := io.StringIO()))
        return output.getvalue()

    return run
