"""A fixed cast: one team, and an outsider in another workspace."""

import json
from functools import cached_property

from django.test import Client

from memoryportal.background import jobs, local_models
from memoryportal.background.models import Job
from memoryportal.projects.actions import create_project
from memoryportal.workspaces import actions, tokens
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Token, Workspace


class Api:
    """REST with one token, through Django's test client."""

    def __init__(self, token):
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    def send(self, method, path, body=None, **options):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{path}", data, "application/json", **options)

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, **body):
        return self.send("POST", path, body)

    def patch(self, path, **body):
        return self.send("PATCH", path, body)

    def delete(self, path):
        return self.send("DELETE", path)

    def submit(self, text, **fields):
        """The gate's answer. Unless told otherwise, the note is for the workspace."""
        scope = {} if "project" in fields else {"scope": "workspace"}
        response = self.post("notes", text=text, **scope | fields)
        assert response.status_code in (200, 201), response.content
        return response.json()

    def add(self, text, **fields):
        return self.submit(text, **fields)["note"]["id"]

    def note(self, note_id):
        return self.get(f"notes/{note_id}").json()

    def status(self, note_id):
        return self.note(note_id)["status"]

    def results(self, path, **query):
        response = self.get(path, **query)
        assert response.status_code == 200, response.content
        return response.json()["results"]

    def texts(self, **query):
        return [note["text"] for note in self.results("notes", **query)]

    def events(self, note_id):
        return [entry["event"] for entry in self.results(f"notes/{note_id}/history")]

    def run(self, **fields):
        response = self.post("runs", **fields)
        assert response.status_code == 201, response.content
        return response.json()

    def context(self, **fields):
        return self.run(**fields)["context"]


class Person:
    def __init__(self, workspace, name, *, admin=False):
        self.user = actions.create_user(name)
        self.member_id = actions.add_member(workspace, self.user, admin=admin).pk

    @property
    def member(self):
        return Member.objects.get(pk=self.member_id)

    @property
    def actor(self):
        return Actor(self.member)

    def api(self, kind):
        return Api(tokens.issue_token(self.actor, kind=kind))

    @cached_property
    def agent(self):
        return self.api(Token.Kind.AGENT)

    @cached_property
    def by_hand(self):
        return self.api(Token.Kind.PERSON)

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.user)
        return client


class Cast:
    def __init__(self):
        workspace = actions.create_workspace("team")
        for slug in ("api", "web"):
            create_project(workspace, slug)
        self.admin = Person(workspace, "admin", admin=True)
        self.owner = Person(workspace, "owner")

    @property
    def workspace(self):
        return Workspace.objects.get(slug="team")

    @property
    def agent(self):
        return self.owner.agent

    @cached_property
    def teammate(self):
        return Person(self.workspace, "teammate")

    @cached_property
    def superuser(self):
        person = Person(self.workspace, "superuser", admin=True)
        person.user.is_superuser = person.user.is_staff = True
        person.user.save()
        return person

    @cached_property
    def outsider(self):
        return Person(actions.create_workspace("elsewhere"), "outsider", admin=True)

    def pin(self, text, **fields):
        return self.admin.by_hand.add(text, **fields)

    def configure(self, **values):
        actions.configure(self.workspace, values)


def run_jobs():
    """Do what the worker would, and fail if a job does."""
    while job := jobs.claim_next("test", model_ready=local_models.judge.value is not None):
        jobs.run(job)
        assert not Job.objects.filter(pk=job.pk).exists(), f"{job.task} failed"


def refusal(response):
    return response.status_code, response.json()["error"]["code"]
