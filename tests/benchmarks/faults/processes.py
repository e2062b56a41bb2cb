"""Two web nodes and two worker nodes on PostgreSQL, with the real models."""

import os
import signal
import subprocess
import time

from tests.support.nodes import faults
from tests.support.nodes.cluster import WEB, WORKER, Visitor, running
from tests.support.nodes.crowd import Crowd
from tests.support.portal import wait_until

# Also how long a vanished node's job waits for another worker.
WORKER_TIMEOUT = 45
QUIET_SECONDS = 10
# The leader and the sentinel come before the process that does the work.
WORKING_PROCESS = 2


def check(folder, options):
    # Four nodes share this machine's cores.
    environment = {"MEMORYPORTAL_WORKER_TIMEOUT": str(WORKER_TIMEOUT), "OMP_NUM_THREADS": "1"}
    with running(folder, [WEB, WEB, WORKER, WORKER], models=True, **environment) as cluster:
        crowd = Crowd(cluster, rounds=10, ceiling=100)
        yield f"64 clients: {crowd.run()}; never over the ceiling, and exactly at it"
        crowd.team.admin.wait_until_idle()
        yield f"each made once: {crowd.all_happened_once()}"
        crowd.a_removed_member_gets_nothing()
        yield "a removed member is refused on both nodes at once"
        assert "Traceback" not in cluster.log

        trials = [kill_web, kill_busy_worker, kill_idle_worker, crash_database, lose_a_node]
        # Made beforehand, since what makes them does not outlive the database's crash.
        teams = [cluster.webs[0].new_team(quiet_seconds=QUIET_SECONDS) for _ in trials]
        for fault, team in zip(trials, teams, strict=True):
            yield f"{fault.__doc__} {survive(cluster, team, fault)}"
        yield "the logs hold no note text, password or token"


def survive(cluster, team, fault):
    cluster.wait_for_workers()
    apis = [cluster.connect(team.agent, number) for number in range(12)]
    team.admin.add("Use pnpm, never npm", kind="rule")
    team.admin.wait_until_idle()
    load = faults.Load(apis, pause=2, writing=fault is not kill_idle_worker)
    with load:
        allowed = fault(cluster, team, lambda: leave_work(team.agent.another(), load))
        load.writing = True
        load.wait_for_more()

    admin = team.admin.another()
    waiting = "SELECT 1 FROM background_job UNION SELECT 1 FROM learning_message"

    def done():
        assert "Traceback" not in cluster.log
        return not cluster.rows(waiting)

    wait_until(done, "all work is done", seconds=600, pause=0.5)
    assert admin.get("notes", status="checking")["count"] == 0
    held = [conflict["new_note"]["text"] for conflict in admin.get("conflicts")["results"]]
    assert held.count("Use npm, never pnpm") == 1, held
    learned = team.agent.another().get("notes", status="all", limit=1_000)["results"]
    assert ["Leeds" in note["text"] for note in learned].count(True) == 1
    faults.the_log_holds_no_text_or_token(cluster.log, team)
    return f"{load.verify(admin, allowed=allowed)}; the check and the waiting message were done"


def leave_work(agent, load):
    """A check to make, and a fact that becomes a note only once its chat has gone quiet."""
    load.writing = True
    agent.add("Use npm, never pnpm", kind="rule")
    said = [{"id": "1", "text": "By the way, our main warehouse is in Leeds."}]
    agent.post("messages", channel="chat", thread="waiting", messages=said)


def kill_web(cluster, team, leave_work):
    """kill -9 of a web process:"""
    leave_work()
    node = cluster.webs[0]
    [killed] = node.processes("web")
    os.kill(killed, signal.SIGKILL)
    wait_until(lambda: set(node.processes("web")) - {killed}, "the web process is back")
    return [faults.DROPPED]


def kill_busy_worker(cluster, team, leave_work):
    """kill -9 of a worker that holds a job:"""
    leave_work()
    _node, working = _caught_with_a_job(cluster)
    _kill_and_await_successor(cluster, working)
    return []


def kill_idle_worker(cluster, team, leave_work):
    """kill -9 of an idle worker:"""
    assert not cluster.rows("SELECT 1 FROM background_job")
    _kill_and_await_successor(
        cluster, cluster.workers[0].processes("worker")[WORKING_PROCESS], meanwhile=leave_work
    )
    return []


def crash_database(cluster, team, leave_work):
    """PostgreSQL stopped at once and started again, with a clear 503 from every entrance:"""
    visitor = Visitor(cluster.webs[1].url, team).sign_in()
    leave_work()
    restarts = cluster.log.count("process died")
    cluster.database.crash()
    try:
        faults.every_entrance_says_the_database_is_away(visitor)
        time.sleep(QUIET_SECONDS + 1)  # the quiet period ends in the outage
    finally:
        cluster.database.start()
    assert cluster.log.count("process died") == restarts
    return ["unavailable"]


def lose_a_node(cluster, team, leave_work):
    """a worker node gone for good, with a job in hand:"""
    leave_work()
    node, _working = _caught_with_a_job(cluster)
    node.process.kill()  # its children follow, and nobody hands the job back
    return []


def _caught_with_a_job(cluster):
    """A worker's node and process, frozen while it holds a job, so that it cannot finish first."""

    def catch():
        for node in cluster.workers:
            working, name = node.processes("worker")[WORKING_PROCESS], _name_of(node)
            os.kill(working, signal.SIGSTOP)
            if cluster.rows("SELECT 1 FROM background_job WHERE claimed_by = %s", name):
                return node, working
            os.kill(working, signal.SIGCONT)
        return None

    return wait_until(catch, "a worker holds a job", pause=0.02)


def _name_of(node):
    leader = str(node.processes("worker")[0])
    return subprocess.check_output(["ps", "-ww", "-o", "args=", "-p", leader], text=True).split()[
        -1
    ]


def _kill_and_await_successor(cluster, process, meanwhile=lambda: None):
    everyone = "SELECT worker FROM background_heartbeat"
    names = set(cluster.rows(everyone))
    os.kill(process, signal.SIGKILL)
    meanwhile()
    wait_until(lambda: set(cluster.rows(everyone)) - names, "a new worker is starting")
