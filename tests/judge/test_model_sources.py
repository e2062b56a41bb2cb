import hashlib
import subprocess
import sys
from contextlib import nullcontext
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from huggingface_hub import constants

from memoryportal.judge import sources
from memoryportal.judge.downloads import cache_folder
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.sources import EMBEDDING_MODEL, ModelUnavailable, locate
from tests.support.hub import Hub
from tests.support.made_up import made_up

FILES = (sources.CONFIG, sources.TOKENIZER, sources.WEIGHTS)
PUBLISHED = bytes(range(256)) * 64
SMALL = sources.Source(
    "some/model", "revision", ((sources.WEIGHTS, hashlib.sha256(PUBLISHED).hexdigest()),)
)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """With an empty cache."""
    with Hub(PUBLISHED) as hub:
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield hub


@pytest.fixture(autouse=True)
def downloads(hub):
    return hub.asked


def model_folder(parent, files):
    directory = parent / "paraphrase-multilingual-MiniLM-L12-v2"
    directory.mkdir()
    for name in files:
        (directory / name).write_text("damaged")
    return directory


def test_a_folder_is_used_as_it_is(tmp_path, downloads):
    directory = model_folder(tmp_path, FILES)
    assert locate(EMBEDDING_MODEL, tmp_path) == directory
    assert not downloads


def test_an_incomplete_folder_names_what_it_lacks(tmp_path, downloads):
    model_folder(tmp_path, FILES[:2])
    with pytest.raises(ModelUnavailable, match=r"lacks model\.safetensors"):
        locate(EMBEDDING_MODEL, tmp_path)
    assert not downloads


def test_damaged_files_make_the_model_unavailable(tmp_path):
    model_folder(tmp_path, FILES)
    with pytest.raises(ModelUnavailable, match=r"model\.safetensors is damaged"):
        Embedder.load(tmp_path)


@pytest.mark.parametrize("hub_is_right", [True, False])
def test_a_damaged_download_is_fetched_again_once(hub, hub_is_right):
    folder, damaged = locate(SMALL, None), PUBLISHED[:4096] + bytes(4096) + PUBLISHED[8192:]
    (folder / sources.WEIGHTS).write_bytes(damaged)
    hub.content = PUBLISHED if hub_is_right else damaged
    with pytest.raises(ModelUnavailable, match="is damaged"):
        sources.verified(SMALL, None, download=False)
    for _attempt in range(2):
        with nullcontext() if hub_is_right else pytest.raises(ModelUnavailable):
            assert sources.verified(SMALL, None) == folder
    assert len(hub.asked) == len(FILES) + 1


def test_first_use_downloads_the_pinned_revision_and_later_use_nothing(downloads, capsys):
    for _use in range(2):
        assert locate(SMALL, None) == cache_folder("some/model", "revision")
    assert [each.path for each in downloads] == [f"/some/model/resolve/revision/{f}" for f in FILES]
    assert "Downloading model.safetensors" in capsys.readouterr().err


@pytest.mark.parametrize("fetched", [5_000, len(PUBLISHED)])
def test_an_interrupted_download_resumes_and_leaves_nothing_behind(hub, fetched):
    folder = cache_folder("some/model", "revision")
    blobs = folder.parents[1] / "blobs"
    for each in (folder, blobs):
        each.mkdir(parents=True)
    (folder / "model.safetensors.part").write_bytes(PUBLISHED[:fetched])
    (blobs / "0123.4567.incomplete").write_bytes(PUBLISHED[:10])
    assert (sources.verified(SMALL, None) / sources.WEIGHTS).read_bytes() == PUBLISHED
    assert hub.asked[-1].headers["Range"] == f"bytes={fetched}-"
    assert not [*folder.glob("*.part"), *blobs.iterdir()]


def test_a_folder_is_filled_and_mended_for_a_server_without_internet(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "EMBEDDING_MODEL", SMALL)
    monkeypatch.setattr(sources, "INFERENCE_MODEL", SMALL)
    call_command("fetchmodels", tmp_path / "models", stdout=StringIO())
    (tmp_path / "models/model" / sources.WEIGHTS).write_text("damaged")
    call_command("fetchmodels", tmp_path / "models", stdout=StringIO())
    assert sources.verified(SMALL, tmp_path / "models") == tmp_path / "models/model"
    assert len(hub.asked) == len(FILES) + 1


def test_downloading_can_be_forbidden(downloads):
    with pytest.raises(ModelUnavailable, match="not been downloaded"):
        Embedder.load(None, download=False)
    assert not downloads


def test_a_failed_download_says_why(hub):
    hub.content = None
    with pytest.raises(ModelUnavailable, match=r"could not be downloaded: .*404"):
        locate(EMBEDDING_MODEL, None)


def test_the_judge_does_not_load_torch():
    script = "import sys, memoryportal.judge.judge; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


def test_a_download_sends_neither_the_machines_login_nor_telemetry(hub, tmp_path):
    fetch = "from memoryportal.judge.sources import *; locate(EMBEDDING_MODEL, None)"
    environment = {"HF_HOME": tmp_path, "HF_ENDPOINT": hub.url, "HF_TOKEN": made_up(30)}
    subprocess.run([sys.executable, "-c", fetch], env=environment, capture_output=True, check=True)
    heard = [str(each.headers).lower() for each in hub.asked]
    assert heard and not any("authorization" in each or "torch/" in each for each in heard)
