"""Find the two pretrained models: in a given folder, or in the Hugging Face cache."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memoryportal.judge import downloads

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
_FILES = (CONFIG, TOKENIZER, WEIGHTS)


class ModelUnavailable(Exception):
    """A model cannot be used. The message says why, in words fit to show an admin."""


@dataclass(frozen=True)
class Source:
    name: str
    revision: str
    # SHA-256 by file. Damaged weights still load, and would then judge at random.
    digests: tuple[tuple[str, str], ...] = ()

    @property
    def folder_name(self) -> str:
        return self.name.rpartition("/")[2]


EMBEDDING_MODEL = Source(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        (WEIGHTS, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
        (TOKENIZER, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
    ),
)
INFERENCE_MODEL = Source(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    (
        (WEIGHTS, "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541"),
        (TOKENIZER, "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a"),
    ),
)
# Once is enough. If the hub's own copy is wrong, fetching it every few seconds mends nothing.
_fetched_again: set[Path] = set()


def locate(source: Source, folder: Path | None, *, download: bool = True) -> Path:
    """The directory with the model's files. Only a file missing from the cache is fetched."""
    if folder is None:
        return _in_cache(source, download=download)
    directory = folder / source.folder_name
    if missing := _missing(source, directory):
        raise ModelUnavailable(f"The model folder {directory} lacks {', '.join(missing)}.")
    return directory


def verified(source: Source, folder: Path | None, *, download: bool = True) -> Path:
    """Like `locate`, for files that are the published ones. A damaged download is fetched again."""
    directory = locate(source, folder, download=download)
    for name, digest in source.digests:
        path = directory / name
        with reading(source):
            if (
                _digest_of(path) != digest
                and download
                and not folder
                and path not in _fetched_again
            ):
                _download(source, path)
                _fetched_again.add(path)
            if _digest_of(path) != digest:
                raise ModelUnavailable(f"{path} is damaged, or not the published file. Replace it.")
    return directory


def provide(source: Source, folder: Path | None) -> Path:
    """Like `verified`, but what a folder lacks, or has damaged, is fetched too."""
    if folder:
        directory, digests = folder / source.folder_name, dict(source.digests)
        missing = _missing(source, directory)
        for name in _FILES:
            if name in missing or digests.get(name) not in (None, _digest_of(directory / name)):
                _download(source, directory / name)
    return verified(source, folder)


def _digest_of(path: Path) -> str:
    status = path.stat()
    return _digest_as_of(path, status.st_ino, status.st_ctime_ns)


@cache
def _digest_as_of(path: Path, *state: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Report a damaged or wrong model file, which each library signals in its own way."""
    try:
        yield
    except ModelUnavailable:
        raise
    except Exception as error:
        raise ModelUnavailable(f"{source.name} could not be read: {_summary(error)}") from error


def _in_cache(source: Source, *, download: bool) -> Path:
    directory = downloads.cache_folder(source.name, source.revision)
    for name in _missing(source, directory):
        if not download:
            raise ModelUnavailable(f"{source.name} has not been downloaded yet.")
        _download(source, directory / name)
    return directory


def _missing(source: Source, directory: Path) -> list[str]:
    with reading(source):
        return [name for name in _FILES if not (directory / name).is_file()]


def _download(source: Source, target: Path) -> None:
    # The hub draws its progress bar on a terminal only, so a log needs a line of its own.
    print(f"Downloading {target.name} of {source.name}", file=sys.stderr, flush=True)
    try:
        downloads.fetch(source.name, source.revision, target)
    except Exception as error:
        reason = f"{source.name} could not be downloaded: {_summary(error)}"
        raise ModelUnavailable(reason) from error


def _summary(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
