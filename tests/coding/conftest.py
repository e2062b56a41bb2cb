import pytest

from tests.client.laptop import Laptop
from tests.support.coding.clients import MISSING, ClaudeCode, Codex
from tests.support.coding.standin import StandIn


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path / "ada")


@pytest.fixture
def model():
    with StandIn() as standin:
        yield standin


def started(kind, laptop, model):
    if not kind.program():
        pytest.skip(MISSING)
    return kind(laptop, model)


@pytest.fixture
def claude(laptop, model):
    return started(ClaudeCode, laptop, model)


@pytest.fixture
def codex(laptop, model):
    return started(Codex, laptop, model)


@pytest.fixture(params=["claude", "codex"])
def client(request):
    return request.getfixturevalue(request.param)
