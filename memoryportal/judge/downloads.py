"""Fetches a file from the hub. The hub's own function starts afresh in each new process."""

from http import HTTPStatus
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get, repo_folder_name
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]


def cache_folder(model: str, revision: str) -> Path:
    """Where the hub's library keeps it too, so that the two share one copy."""
    folder = repo_folder_name(repo_id=model, repo_type="model")
    return Path(constants.HF_HUB_CACHE, folder, "snapshots", revision)


def fetch(model: str, revision: str, target: Path) -> None:
    """Goes on where an earlier attempt stopped. `target` appears only when it is whole."""
    # The models are public, so the hub need learn neither who asks nor with which software.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    url, headers = hf_hub_url(model, target.name, revision=revision), build_hf_headers(token=False)
    partial, was_there = target.with_name(f"{target.name}.part"), target.exists()
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(f".{target.name}.lock")):
        if target.exists() and not was_there:
            return  # another process has fetched it meanwhile
        with partial.open("ab") as file:
            try:
                http_get(
                    url,
                    file,
                    resume_size=file.tell(),
                    headers=headers,
                    displayed_filename=target.name,
                )
            except HfHubHTTPError as error:
                # It was whole already, or is too long, which its digest will show.
                if error.response.status_code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                    raise
        partial.replace(target.resolve())
    # What an interrupted download by the hub's library has left, and nothing would ever resume.
    for left in cache_folder(model, revision).parents[1].glob("blobs/*.incomplete"):
        left.unlink(missing_ok=True)
