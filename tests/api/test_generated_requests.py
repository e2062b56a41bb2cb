"""Schemathesis on our own schema: no request gives a 500, or an answer that the schema lacks."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.models import Token
from tests.support.effort import EFFORT, SEED

pytestmark = pytest.mark.sweep

CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(real):
    # As Django's test client does, so that the test's transaction outlives each request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def real(cast):
    """Things that exist, by the names that refer to them. Made-up ids would only ever get 404."""
    api = cast.admin.agent
    pin = cast.pin("Use pnpm", resources=["card:ENG-12"])
    held = api.add("Use npm", conflicts_with=pin)
    notes = [api.add("Mine", scope="personal"), api.add("Ours", project="api"), pin, held]
    topics = [topic["id"] for topic in api.results("topics")]
    return {
        **dict.fromkeys(["notes", "note", "supersedes", "conflicts_with"], notes),
        **dict.fromkeys(["links", "targets"], ([notes[0]], notes)),
        **dict.fromkeys(["topics", "into"], topics),
        **dict.fromkeys(["runs", "run"], (api.run()["id"],)),
        **dict.fromkeys(["projects", "project"], ("api",)),
        **dict.fromkeys(["cards", "resources", "resource"], ("card:ENG-12",)),
        "conflicts": [api.results("conflicts")[0]["id"]],
        "workspace": [api.get("vault").json()["mark"]],
        "kind": ["rule", "fact"],
        "topic": ["Code"],
        "author": ["owner"],
        "offset": [0],
    }


def made_real(value, real, pick):
    if isinstance(value, list):
        return [made_real(item, real, pick) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: pick(real[name])
        if name in real and name not in ("notes", "resources") and not holds_objects(inner)
        else made_real(inner, real, pick)
        for name, inner in value.items()
    }


def holds_objects(value):
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def test_no_request_fails_the_server_or_leaves_the_schema(cast, schema, real):
    tokens = [cast.admin.by_hand.token, cast.admin.agent.token, cast.owner.agent.token]
    integration = cast.admin.api(Token.Kind.INTEGRATION).token
    succeeded, failures = set(), []

    def explore(operation, mode, examples):
        @seed(SEED)
        @settings(
            max_examples=examples,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 11))
        def send(case, choice):
            def pick(options):
                return options[choice % len(options)]

            collection = operation.path.split("/")[3]
            if choice < 9:
                for name in case.path_parameters or ():
                    case.path_parameters[name] = pick(real.get(collection, [1]))
            if choice < 6 and mode == GenerationMode.POSITIVE:
                case.body, case.query = (made_real(v, real, pick) for v in (case.body, case.query))
            token = integration if collection == "cards" else tokens[choice % 5 % 3]
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {token}"})
                transaction.set_rollback(True)
            RevisionCache.clear_all()
            case.validate_response(response, checks=CHECKS)
            if response.status_code < 300:
                succeeded.add(operation.label)

        try:
            send()
        except BaseExceptionGroup as failure:
            failure.add_note(operation.label)
            failures.append(failure)

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        explore(operation, GenerationMode.POSITIVE, 3 * EFFORT)
        explore(operation, GenerationMode.NEGATIVE, 2 * EFFORT)
    if failures:
        raise BaseExceptionGroup("Some routes fail", failures)
    assert len(succeeded) > len(operations) / 2, "Most requests end at the door."
