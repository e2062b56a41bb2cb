import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """A draft of mode 0600, which takes the final name once it is complete and on disk."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    draft = Path(name)
    try:
        yield draft
        os.fsync(descriptor)
        draft.replace(path)
    finally:
        os.close(descriptor)
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def copies_folder() -> Path:
    """Holds what an upgrade or a restore replaced."""
    folder = settings.DATA_DIR / "copies"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
