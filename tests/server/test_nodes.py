"""The small versions of `python -m tests.benchmarks.faults`, without models."""

import os
import re
import resource
import signal

import pytest

from tests.support import prometheus
from tests.support.made_up import made_up
from tests.support.nodes import faults
from tests.support.nodes.cluster import BOTH, WEB, WORKER, Visitor, running
from tests.support.nodes.crowd import Crowd
from tests.support.portal import wait_until

pytestmark = pytest.mark.live
METRICS_TOKEN = made_up(30)


@pytest.fixture(scope="module")
def cluster(postgres_server, tmp_path_factory):
    with running(
        tmp_path_factory.mktemp("nodes"),
        [BOTH, WEB, WORKER],
        MEMORYPORTAL_METRICS_TOKEN=METRICS_TOKEN,
    ) as cluster:
        yield cluster


def test_each_node_runs_only_its_part_and_all_see_both_workers(cluster, settings):
    _both, web, worker = cluster.nodes
    assert not web.processes("worker") and not worker.processes("web")
    status, health = Visitor(web.url, None).health()
    assert (status, health["database"], health["worker"], health["workers"]) == (200, True, True, 2)
    schedules = "SELECT name FROM django_q_schedule"
    wait_until(
        lambda: len(cluster.rows(schedules)) >= len(settings.SCHEDULED_TASKS),
        "schedules are installed",
    )
    assert sorted(name for [name] in cluster.rows(schedules)) == sorted(settings.SCHEDULED_TASKS)
    # With no worker beside it, the web node itself reports the model that it lacks.
    assert str(web.folder / "models") in web.log


def test_prometheus_sees_one_portal_in_several_processes(cluster, tmp_path):
    with prometheus.scraping(tmp_path, [web.url for web in cluster.webs], METRICS_TOKEN) as values:
        team = cluster.webs[0].new_team()
        pin = team.admin.add("Use pnpm")["id"]
        for scope in ("workspace", "personal"):
            team.agent.add("Use npm", conflicts_with=pin, scope=scope)
        for number in range(7):
            cluster.connect(team.agent, number).get(f"notes/{pin}/history")
        cluster.rows(
            "UPDATE background_job SET failure = 'KeyError' WHERE task = 'file_note' RETURNING 1"
        )
        history = 'memoryportal_request_duration_seconds_count{route=~".*history",status="2xx"}'
        expected = {
            f"sort({history})": [3, 4],
            "memoryportal_open_conflicts": [1, 1],
            "memoryportal_workers": [2, 2],
            "memoryportal_failed_jobs": [3, 3],
            'memoryportal_model_state{state="unavailable"}': [1, 1],
            'memoryportal_queue_depth{lane="live"} > bool 3': [1, 1],
            'memoryportal_queue_age_seconds{lane="live"} > bool 0': [1, 1],
        }
        for query, result in expected.items():
            wait_until(
                lambda query=query, result=result: values(query) == result, query, seconds=60
            )

    visitor = Visitor(cluster.webs[1].url, team).sign_in()
    assert (
        visitor.open("/metrics", headers={"Authorization": f"Bearer {team.admin.token}"})[0] == 401
    )
    visitor.open(f"/w/{team.slug}/"), visitor.open(f"/api/v1/{team.slug}")
    text = visitor.open("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})[1]
    assert team.slug not in text and "npm" not in text
    assert all(
        name in text for name in re.findall(r"memoryportal_\w+", prometheus.RULES.read_text())
    )


def test_64_clients_on_two_nodes_meet_one_memory(cluster):
    crowd = Crowd(cluster, rounds=3, ceiling=30)
    crowd.run()
    crowd.all_happened_once()
    crowd.a_removed_member_gets_nothing()
    assert "Traceback" not in cluster.log


def test_the_health_check_answers_while_the_database_is_frozen(cluster):
    visitor = Visitor(cluster.webs[1].url, None)
    with cluster.database.frozen():
        for _check in range(2):
            status, health = visitor.health()
            assert (status, health["database"]) == (503, False)
    wait_until(lambda: visitor.health()[0] == 200, "it is healthy again")


def test_a_database_crash_and_a_killed_worker_cost_no_note_and_no_job(cluster):
    team = cluster.webs[0].new_team()
    visitor = Visitor(cluster.webs[1].url, team).sign_in()
    with faults.Load([cluster.connect(team.agent, number) for number in range(4)]) as load:
        cluster.database.crash()
        try:
            faults.every_entrance_says_the_database_is_away(visitor)
            # Its sentinel, without which no scheduled task would run.
            os.kill(cluster.workers[1].processes("worker")[1], signal.SIGKILL)
            wait_until(lambda: "worker process died" in cluster.log, "the death is noticed")
        finally:
            cluster.database.start()
        load.wait_for_more()
    load.verify(team.agent, allowed=["unavailable"])

    team.admin.add("A pin leaves work that needs no model")
    left = "SELECT 1 FROM background_job WHERE NOT needs_model"
    wait_until(lambda: not cluster.rows(left), "the work is done")
    assert cluster.log.count("process died") == 1 and "Traceback" not in cluster.log
    faults.the_log_holds_no_text_or_token(cluster.log, team)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux limits another process.")
def test_a_full_disk_refuses_writes_and_stops_no_read(portal):
    team = portal.new_team()
    run_id, pin = team.agent.post("runs")["id"], team.admin.add("Use pnpm, never npm")
    visitor, [web] = Visitor(portal.url, team).sign_in(), portal.processes("web")
    usual = resource.prlimit(web, resource.RLIMIT_FSIZE)
    resource.prlimit(web, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        faults.writes_are_refused_and_reads_work(visitor, pin, run_id)
    finally:
        resource.prlimit(web, resource.RLIMIT_FSIZE, usual)
    team.agent.add("There is room again")
    assert team.agent.get("notes", status="all")["count"] == 2
