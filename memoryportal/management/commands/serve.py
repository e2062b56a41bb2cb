import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.urls import reverse

from memoryportal.management.base import PortalCommand
from memoryportal.server.supervisor import supervise
from memoryportal.workspaces import first_run

EVERY_ADDRESS = ("0.0.0.0", "::")
SHARED_BY_NODES = {
    "MEMORYPORTAL_SECRET_KEY": "it signs sessions and scheduled tasks",
    "MEMORYPORTAL_BASE_URL": "links in notifications are built from it",
}


class Command(PortalCommand):
    help = "Start the portal: migrate, then run the web process and the worker until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", default=8000, type=int, help="0 picks a free one")
        part = parser.add_mutually_exclusive_group()
        part.add_argument("--web-only", action="store_true", help="leave the worker to other nodes")
        part.add_argument("--worker-only", action="store_true", help="answer no requests")

    def handle(
        self, *args: Any, host: str, port: int, web_only: bool, worker_only: bool, **options: Any
    ) -> None:
        if web_only or worker_only:
            self._warn_about_unshared_settings()
        if worker_only:
            self.stdout.write("Memory Portal's worker is starting. Ctrl-C stops it.")
            self.stdout.flush()
            supervise(None, os.environ, with_worker=True)
            return
        with _listen(host, port) as listener:
            environment = _with_address(host, listener.getsockname()[1])
            self._greet(environment["MEMORYPORTAL_BASE_URL"].rstrip("/"))
            supervise(listener, environment, with_worker=not web_only)

    def _warn_about_unshared_settings(self) -> None:
        for name, reason in SHARED_BY_NODES.items():
            if not os.environ.get(name):
                self.stderr.write(f"Set {name} to the same value on every node: {reason}.")

    def _greet(self, base_url: str) -> None:
        self.stdout.write(f"Memory Portal is at {base_url}/ (data in {settings.DATA_DIR}).")
        if first_run.is_first_run():
            link = base_url + reverse("portal:setup", args=[first_run.setup_key()])
            self.stdout.write(f"\nCreate the first admin with this one-time link:\n\n  {link}\n\n")
        self.stdout.write("Ctrl-C stops it.")
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error}. Choose another with --host or --port."
        ) from error


def _with_address(host: str, port: int) -> dict[str, str]:
    """The children's environment, whose base URL is where we listen unless one is set."""
    environment = dict(os.environ)
    if not environment.get("MEMORYPORTAL_BASE_URL"):
        name = "127.0.0.1" if host == "0.0.0.0" else "[::1]" if host == "::" else host
        name = f"[{name}]" if ":" in name and "[" not in name else name
        environment["MEMORYPORTAL_BASE_URL"] = f"http://{name}:{port}"
        if host in EVERY_ADDRESS:
            # Phones on the network use names that we cannot know. No link is built from them.
            environment.setdefault("MEMORYPORTAL_ALLOWED_HOSTS", "*")
    return environment
