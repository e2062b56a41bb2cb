"""Makes a workspace for each line of input. One process for all saves seconds in every test."""

import json
import sys

import django

django.setup()

from django.contrib.auth.hashers import PBKDF2PasswordHasher  # noqa: E402

from memoryportal.projects.actions import create_project  # noqa: E402
from memoryportal.workspaces import (  # noqa: E402
    actions,
    tokens,
)
from memoryportal.workspaces.actor import Actor  # noqa: E402

for line in sys.stdin:
    slug, password, settings = json.loads(line)
    workspace = actions.create_workspace(slug, "Test team")
    actions.configure(workspace, settings)
    create_project(workspace, "api")
    made = []
    for role in ("admin", "member"):
        user = actions.create_user(f"{slug}-{role}")
        user.password = PBKDF2PasswordHasher().encode(password, slug, iterations=1)
        user.save()
        actor = Actor(actions.add_member(workspace, user, admin=role == "admin"))
        made += [tokens.issue_token(actor, kind=kind) for kind in ("person", "agent")]
    print(*made, flush=True)
