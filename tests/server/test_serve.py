import json
import os
import signal
import stat
import subprocess
import urllib.request
from urllib.parse import urlsplit

import pytest

from tests.support.portal import Portal, wait_until

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("serve"), first_start=True) as portal:
        yield portal


@pytest.fixture(scope="module")
def team(portal):
    return portal.new_team()


def running(pids):
    listing = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(map(str, pids))], capture_output=True
    )
    return [state for state in listing.stdout.split() if not state.startswith(b"Z")]


def test_the_data_folder_and_key_are_private(portal):
    data = portal.folder / "data"
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (data, data / "secret_key")]
    assert modes == [0o700, 0o600]


def test_debug_is_off(portal):
    with pytest.raises(urllib.error.HTTPError) as error:
        urllib.request.urlopen(f"{portal.url}/nothing")
    assert "There is nothing at this address" in error.value.read().decode()


def test_a_chunked_body_is_read_and_a_large_one_refused(team):
    assert team.agent.raw("POST", "notes", iter([b'{"text": ', b'"In chunks"}']))[0] == 201
    for body in (b" " * 3_000_000, iter([b" " * 100_000] * 30)):
        status, content = team.agent.raw("POST", "notes", body)
        assert (status, json.loads(content)["error"]["code"]) == (413, "too_large")


def test_a_missing_model_is_reported_and_the_portal_serves_without_it(portal, team):
    wait_until(lambda: team.agent.get("status")["model"] == "unavailable", "the model is missed")
    assert str(portal.folder / "models") in portal.log
    assert team.agent.add("Still works")["status"] == "active"


def test_the_scheduled_tasks_run(portal):
    team = portal.new_team()
    note = team.agent.add("Counted")
    team.agent.post("runs")
    wait_until(lambda: team.agent.get(f"notes/{note['id']}")["run_count"] == 1, "runs are counted")
    failures = (
        "from django_q.models import *; print(Failure.objects.count(), Schedule.objects.count())"
    )
    assert portal.command("shell", "-v0", "-c", failures).split()[0] == "0"


def test_a_killed_web_process_comes_back(portal, team):
    os.kill(portal.processes("web")[0], signal.SIGKILL)
    wait_until(lambda: "web process died" in portal.log, "the death is noticed")
    assert team.agent.another().get("me")["workspace"] == team.slug


def test_a_port_in_use_is_named(portal):
    done = portal.run_python(
        "-m", "memoryportal", "serve", "--port", str(urlsplit(portal.url).port)
    )
    assert done.returncode == 1 and "--port" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://127.0.0.1/portal"),
        ("MEMORYPORTAL_BASE_URL", "memory.example.com"),
        ("MEMORYPORTAL_WRITE_RATE", "fast"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    done = Portal(tmp_path, **{name: value}).run_python("-m", "memoryportal", "serve")
    assert done.returncode == 1 and name in done.stderr and "Traceback" not in done.stderr


def test_a_stopped_web_process_is_replaced_and_the_waiting_request_served(tmp_path):
    with Portal(tmp_path, flags=["--web-only"]) as portal:
        team, [stopped] = portal.new_team(), portal.processes("web")
        os.kill(stopped, signal.SIGSTOP)
        assert team.agent.get("me")["workspace"] == team.slug
        assert not running([stopped]) and "web process died or hangs" in portal.log


def test_a_hanging_worker_is_replaced(tmp_path):
    with Portal(tmp_path, MEMORYPORTAL_WORKER_TIMEOUT="10") as portal:
        wait_until(lambda: len(portal.processes("worker")) == 5, "the cluster is up")
        hanging = portal.processes("worker")
        os.killpg(hanging[0], signal.SIGSTOP)
        wait_until(lambda: not running(hanging), "the cluster is ended")
        wait_until(lambda: len(portal.processes("worker")) == 5, "a new cluster is up")
        assert "worker process died or hangs" in portal.log


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_serve(tmp_path, ending):
    with Portal(tmp_path) as portal:
        wait_until(lambda: len(portal.processes("worker")) == 5, "the cluster is up")
        family = portal.processes()
        portal.process.send_signal(ending)
        assert portal.process.wait(60) == (0 if ending == signal.SIGINT else -ending)
        wait_until(lambda: not running(family), "all have ended")
        assert "Traceback" not in portal.log
