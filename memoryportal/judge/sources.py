"""Find the two pretrained models: in a given folder, or in the Hugging Face cache."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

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

    @property
    def folder_name(self) -> str:
        return self.name.rpartition("/")[2]


EMBEDDING_MODEL = Source(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
INFERENCE_MODEL = Source(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
)


def locate(source: Source, folder: Path | None, *, download: bool = True) -> Path:
    """The directory with the model's files. Only a file missing from the cache is fetched."""
    if folder is None:
        paths = [_cached_file(source, name, download=download) for name in _FILES]
        return paths[0].parent
    directory = folder / source.folder_name
    with reading(source):
        missing = [name for name in _FILES if not (directory / name).is_file()]
    if missing:
        raise ModelUnavailable(f"The model folder {directory} lacks {', '.join(missing)}.")
    return directory


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Report a damaged or wrong model file, which each library signals in its own way."""
    try:
        yield
    except ModelUnavailable:
        raise
    except Exception as error:
        raise ModelUnavailable(f"{source.name} could not be read: {_summary(error)}") from error


def _cached_file(source: Source, name: str, *, download: bool) -> Path:
    with reading(source):
        cached = try_to_load_from_cache(source.name, name, revision=source.revision)
    if isinstance(cached, str):
        return Path(cached)
    if not download:
        raise ModelUnavailable(f"{source.name} has not been downloaded yet.")
    # The hub draws its progress bar on a terminal only, so a log needs a line of its own.
    print(f"Downloading {name} of {source.name}", file=sys.stderr, flush=True)
    try:
        # The models are public, so the hub need learn neither who asks nor with which software.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        return Path(hf_hub_download(source.name, name, revision=source.revision, token=False))
    except Exception as error:
        reason = f"{source.name} could not be downloaded: {_summary(error)}"
        raise ModelUnavailable(reason) from error


def _summary(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
