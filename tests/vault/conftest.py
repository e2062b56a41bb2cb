import pytest

from tests.vault.desk import Desk


@pytest.fixture
def vault(cast, own_home, tmp_path):
    return Desk(tmp_path.resolve() / "my vault", cast.admin)


@pytest.fixture
def note(cast, vault):
    """An agent's note, already in the vault."""
    note_id = cast.agent.add("Deploy on Mondays", kind="fact", topic="Code")
    vault.sync()
    return note_id
