import pytest

from tests.vault.desk import Desk


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """With no Git identity."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "user.useConfigOnly")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "true")


@pytest.fixture
def vault(cast, own_home, tmp_path):
    return Desk(tmp_path.resolve() / "my vault", cast.admin)


@pytest.fixture
def note(cast, vault):
    """An agent's note, already in the vault."""
    note_id = cast.agent.add("Deploy on Mondays", kind="fact", topic="Code")
    vault.sync()
    return note_id
