import os
import shutil
import subprocess
from pathlib import Path

import pytest
from django.conf import settings

from memoryportal.background import local_models
from tests.support import postgres
from tests.support.cast import Cast
from tests.support.forms import Admin
from tests.support.portal import Portal
from tests.support.scripted import ScriptedJudge

LONGEST = {"test_privacy.py", "test_every_screen.py"}
LONG = {"browser", "live", "model", "sweep"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Lets `-m django_db` pick every test that uses the database."""
    for item in items:
        if "db" in item.fixturenames and not item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.django_db)


@pytest.hookimpl(wrapper=True, specname="pytest_collection_modifyitems")
def pytest_long_files_first(items):
    """So that no process is left alone with one at the end."""
    yield
    long = {item.path for item in items if LONG & {mark.name for mark in item.iter_markers()}}
    items.sort(key=lambda item: (item.path.name not in LONGEST, item.path not in long))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def scripted(monkeypatch):
    """A stand-in for the model, for unit tests of what is done with its verdicts."""
    monkeypatch.setattr(local_models.judge, "value", ScriptedJudge())
    return local_models.judge.value


@pytest.fixture(scope="session")
def judge():
    from memoryportal.judge.judge import Judge
    from memoryportal.judge.sources import ModelUnavailable

    try:
        return Judge.load(settings.MODELS_DIR)
    except ModelUnavailable as error:
        pytest.skip(f"The local models are needed: {error}")


@pytest.fixture
def real_models(judge, monkeypatch):
    monkeypatch.setattr(local_models.judge, "value", judge)
    monkeypatch.setattr(local_models.query_embedder, "value", judge.embedder)


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.find_binaries():
        pytest.skip("PostgreSQL is not installed (Debian: apt-get install postgresql).")
    with postgres.Server("-c fsync=off") as server:
        yield server


@pytest.fixture(scope="session")
def shared_portal(tmp_path_factory):
    """`memoryportal serve` without models. Each test makes a workspace of its own in it."""
    with Portal(tmp_path_factory.mktemp("portal")) as portal:
        yield portal


@pytest.fixture(scope="session")
def portal(shared_portal):
    """Its usual name. The client's tests give that name to a recording server."""
    return shared_portal


@pytest.fixture(scope="session")
def live_portal(judge, tmp_path_factory):
    """The same, with the real models."""
    with Portal(tmp_path_factory.mktemp("live"), models=True) as portal:
        yield portal


@pytest.fixture(scope="session")
def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    if path := os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None):
        return path
    pytest.skip("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")


@pytest.fixture(scope="session")
def node_folder(tmp_path_factory):
    """Holds the official TypeScript MCP client and axe."""
    if not shutil.which("npm"):
        pytest.skip("Node.js and npm are not installed.")
    source = Path(__file__).parent / "support/node"
    folder = shutil.copytree(source, tmp_path_factory.mktemp("node") / "packages")
    install = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run([*install, "--ignore-scripts"], cwd=folder, check=True)
    return folder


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
def admin(cast):
    return Admin(cast.admin)
