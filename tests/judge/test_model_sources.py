import hashlib
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from memoryportal.judge import sources
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.sources import EMBEDDING_MODEL, ModelUnavailable, locate
from tests.client.recorder import Recorder
from tests.support.made_up import made_up

FILES = (sources.CONFIG, sources.TOKENIZER, sources.WEIGHTS)


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    """Starts from an empty cache, and records downloads instead of making them."""
    made = []

    def download(name, file, revision, token):
        made.append((name, file, revision))
        return f"/cache/{file}"

    monkeypatch.setattr(sources, "hf_hub_download", download)
    monkeypatch.setattr(sources, "try_to_load_from_cache", lambda *_, **__: None)
    return made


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
def test_a_damaged_download_is_fetched_again_once(tmp_path, monkeypatch, hub_is_right):
    published, fetched = bytes(range(256)) * 64, []
    digests = ((sources.WEIGHTS, hashlib.sha256(published).hexdigest()),)
    source = sources.Source("some/model", "revision", digests)
    damaged = published[:4096] + bytes(4096) + published[8192:]
    (tmp_path / sources.WEIGHTS).write_bytes(damaged)

    def download(name, file, *, force_download, **options):
        fetched.append(force_download)
        (tmp_path / "new").write_bytes(published if hub_is_right else damaged)
        return (tmp_path / "new").replace(tmp_path / file)

    monkeypatch.setattr(sources, "hf_hub_download", download)
    monkeypatch.setattr(sources, "try_to_load_from_cache", lambda _, n, **__: str(tmp_path / n))
    with pytest.raises(ModelUnavailable, match="is damaged"):
        sources.verified(source, None, download=False)
    for _attempt in range(2):
        with nullcontext() if hub_is_right else pytest.raises(ModelUnavailable):
            assert sources.verified(source, None) == tmp_path
    assert fetched == [True]


def test_first_use_downloads_the_pinned_revision(downloads, capsys):
    assert locate(EMBEDDING_MODEL, None) == Path("/cache")
    assert downloads == [(EMBEDDING_MODEL.name, file, EMBEDDING_MODEL.revision) for file in FILES]
    assert "Downloading model.safetensors" in capsys.readouterr().err


def test_a_cached_model_makes_no_request(monkeypatch, downloads):
    monkeypatch.setattr(sources, "try_to_load_from_cache", lambda _, file, **__: f"/kept/{file}")
    assert locate(EMBEDDING_MODEL, None) == Path("/kept")
    assert not downloads


def test_downloading_can_be_forbidden(downloads):
    with pytest.raises(ModelUnavailable, match="not been downloaded"):
        Embedder.load(None, download=False)
    assert not downloads


def test_a_failed_download_says_why(monkeypatch):
    def fail(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(sources, "hf_hub_download", fail)
    with pytest.raises(ModelUnavailable, match="could not be downloaded: No space left"):
        locate(EMBEDDING_MODEL, None)


def test_the_modules_that_requests_use_do_not_load_torch():
    script = (
        "import sys; from memoryportal.judge import ranking, sources, verdicts, words;"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


def test_a_download_sends_neither_the_machines_login_nor_telemetry():
    heard = []

    def record(handler):
        heard.append(str(handler.headers).lower())
        handler.answer(404, b"")

    fetch = "from memoryportal.judge.sources import *; locate(EMBEDDING_MODEL, None)"
    with Recorder() as hub, TemporaryDirectory() as home:
        hub.scripts["config.json"] = record
        environment = {"HF_HOME": home, "HF_ENDPOINT": hub.url, "HF_TOKEN": made_up(30)}
        subprocess.run([sys.executable, "-c", fetch], env=environment, capture_output=True)
    assert heard and not any("authorization" in each or "torch/" in each for each in heard)
