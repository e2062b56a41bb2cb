import pytest

from tests.client.laptop import Laptop
from tests.client.recorder import Recorder


@pytest.fixture(autouse=True)
def _no_real_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "unused home"))


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path / "ada")


@pytest.fixture
def portal():
    with Recorder() as server:
        yield server


@pytest.fixture
def stranger():
    with Recorder() as server:
        yield server
