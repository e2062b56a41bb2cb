import pytest

from tests.conflicts.texts import NPM, PNPM
from tests.support.cast import run_jobs


@pytest.fixture(autouse=True)
def npm_contradicts_pnpm(scripted):
    scripted.contradict(PNPM, NPM)


@pytest.fixture
def pin(cast):
    pin = cast.pin(PNPM, kind="rule")
    run_jobs()
    return pin


@pytest.fixture
def held(cast, pin):
    held = cast.agent.add(NPM, kind="rule")
    run_jobs()
    return held
