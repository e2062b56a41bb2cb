import gettext
import io
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("memoryportal/locale/tr/LC_MESSAGES/django.po")
NOT_SOURCE = shutil.ignore_patterns(".*", "tests", "judge", "screenshots", "__pycache__")


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed.")
def test_every_string_is_translated_and_compiled(tmp_path, settings):
    """Run `make messages` and translate what is new if this fails."""
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=NOT_SOURCE)
    settings.LOCALE_PATHS = [copy / "memoryportal/locale"]
    with chdir(copy):
        call_command("makemessages", "-l", "tr", "--no-obsolete", verbosity=0)

    for unfinished in ("--untranslated", "--only-fuzzy"):
        assert subprocess.check_output(["msgattrib", unfinished, copy / CATALOGUE], text=True) == ""
    fresh = subprocess.check_output(["msgfmt", "--check-format", "-o", "-", copy / CATALOGUE])
    assert messages(fresh) == messages((ROOT / CATALOGUE).with_suffix(".mo").read_bytes())


def messages(compiled):
    return gettext.GNUTranslations(io.BytesIO(compiled))._catalog | {"": ""}
