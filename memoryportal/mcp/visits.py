"""Which conversation a tool call belongs to. No revision of MCP says, so we use what there is."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from memoryportal.core.text import digest
from memoryportal.mcp.models import Greeting
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Token
from memoryportal.workspaces.tokens import actor_of
from notes.models import Run
from notes.recall.runs import get_run

# With nothing better to go by, a token's calls within this time count as one conversation.
TOKEN_WINDOW = timedelta(hours=2)


@dataclass
class Visit:
    token: Token
    # Codex names its thread. A client on a 2025 revision echoes the session id that we gave it.
    thread: str
    session: str
    # The project named in the URL.
    default_project: str
    run: Run | None = None
    greeted: bool = False

    @property
    def actor(self) -> Actor:
        """Always an agent, even if someone has given their client a person token."""
        return actor_of(self.token).as_agent()

    @property
    def run_id(self) -> int | None:
        return self.run.pk if self.run else None

    @property
    def project(self) -> str:
        return self.run.project.slug if self.run and self.run.project else self.default_project

    def recognise(self, run_id: int | None) -> None:
        """Find this conversation's greeting, and with it its run."""
        greetings = Greeting.objects.filter(member=self.token.member).select_related("run__project")
        if self.token.project_id:
            greetings = greetings.filter(run__project=self.token.project_id)
        own = greetings.filter(key=self._key)
        if not (self.thread or self.session):
            own = own.filter(at__gt=timezone.now() - TOKEN_WINDOW)
        greeting = (run_id and greetings.filter(key=digest("run", run_id)).first()) or own.first()
        self.greeted = greeting is not None
        if run_id:
            self.run = get_run(self.actor, run_id)
        elif greeting:
            self.run = greeting.run

    def greet(self, run: Run) -> None:
        self.run, self.greeted = run, True
        for key in (self._key, digest("run", run.pk)):
            Greeting.objects.update_or_create(
                member=self.token.member, key=key, defaults={"run": run, "at": timezone.now()}
            )

    @property
    def _key(self) -> str:
        if self.thread or self.session:
            return digest("conversation", self.thread or self.session)
        return digest("token", self.token.pk, self.default_project)
