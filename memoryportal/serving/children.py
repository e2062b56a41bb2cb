"""The web process and the worker: `python -m memoryportal.serving.children web FD | worker`.

Each leads a process group of its own, and ends it when its supervisor goes away.
"""

import multiprocessing
import os
import signal
import socket
import sys
from threading import Thread
from typing import Any

import django

# The worker yields the processor to requests.
WORKER_NICENESS = 5


def run_web(descriptor: int) -> None:
    import uvicorn

    from memoryportal.asgi import application
    from memoryportal.background import loading

    Thread(target=_follow_supervisor, daemon=True).start()
    loading.query_embedder.start()
    config = uvicorn.Config(
        application,
        interface="asgi3",
        ws="none",
        log_config=None,
        access_log=False,  # query strings hold what people search for
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run(sockets=[socket.socket(fileno=descriptor)])


def run_worker() -> None:
    from django.db import connections
    from django_q.cluster import Cluster
    from django_q.signals import post_spawn

    from memoryportal.background import loading, tasks

    os.nice(WORKER_NICENESS)
    tasks.install_schedules()
    connections.close_all()
    spawned_before = multiprocessing.Event()

    def worker_spawned(**kwargs: Any) -> None:
        # django-q2 replaces a dead worker, but can hang on a lock that died with it.
        if spawned_before.is_set():
            _end_group()
        spawned_before.set()
        loading.judge.start()  # only now, since torch does not survive a fork

    post_spawn.connect(worker_spawned)
    Cluster().start()
    _follow_supervisor()


def _follow_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the supervisor's end of the pipe closes
    _end_group()


def _end_group() -> None:
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    django.setup()
    if sys.argv[1] == "web":
        run_web(int(sys.argv[2]))
    else:
        run_worker()
