"""Notes as version 0.1.0 imported them, with headings and paths in their text."""

import json

import pytest

from notes.models import Note
from tests.imports.conftest import Importer
from tests.releases.client_side import FILES
from tests.releases.opening import HERE, IMPORTED

OLD = [json.loads(line) for line in (HERE / "0.1.0" / IMPORTED).read_text("utf-8").splitlines()]
RENAMED = {**FILES, "AGENTS.md": FILES["AGENTS.md"].replace("# Ledger", "# The ledger")}


def import_as_released(importer, **fields):
    receipts = importer.store([note | {"project": "api"} | fields for note in OLD])
    return {receipt["note"] for receipt in receipts}


def in_use():
    return set(Note.objects.live().values_list("pk", flat=True))


def said_once(context):
    phrases = ("never rounds", "Charts may", "commit straight", "Freeze the", "thaw", "make lint")
    return [context.count(phrase) for phrase in phrases] == [1] * len(phrases)


@pytest.mark.parametrize("files", [FILES, RENAMED])
@pytest.mark.parametrize("command", ["import", "follow"])
def test_they_are_recognised_and_take_the_new_form(cast, files, command):
    importer = Importer(cast.agent)
    old = import_as_released(importer)
    again = importer.run if command == "import" else importer.follow
    again(files, project="api")

    # The tree, which that version skipped.
    assert [note.text[:9] for note in Note.objects.filter(pk__in=in_use() - old)] == []
    context = cast.agent.context(project="api")
    assert said_once(context) and "├── api" in context and "Applies to" not in context
    assert context.count("Tabs") == 2 and "pnpm test" not in context
    assert "pnpm test" in cast.agent.context(project="api", paths=["web/a.ts"])

    before = in_use()
    plan = importer.preview(files, project="api")
    assert (plan["new"], plan["to_place"]) == ([], [])
    assert command == "import" or importer.follow(files, project="api")["changes"] == []
    assert in_use() == before


@pytest.mark.parametrize("command", ["import", "follow"])
def test_pinned_ones_are_recognised_by_an_agent_and_left_as_they_are(cast, command):
    old = import_as_released(Importer(cast.admin.by_hand), pinned=True)
    texts = set(Note.objects.values_list("pk", "text", "section"))
    importer = Importer(cast.agent)
    (importer.run if command == "import" else importer.follow)(FILES, project="api")
    assert set(Note.objects.filter(pk__in=old).values_list("pk", "text", "section")) == texts
    assert in_use() == old and said_once(cast.agent.context(project="api"))
    assert command == "import" or importer.follow(FILES, project="api")["changes"] == []


def test_one_that_was_reworded_or_put_away_since_does_not_come_back(cast):
    importer = Importer(cast.agent)
    import_as_released(importer)
    reworded, archived = (Note.objects.get(text__contains=part) for part in ("Charts", "straight"))
    cast.agent.patch(f"notes/{reworded.pk}", text="Money is counted in whole cents.")
    cast.admin.by_hand.delete(f"notes/{archived.pk}")
    importer.run(FILES, project="api")
    context = cast.agent.context(project="api")
    assert "whole cents" in context and "Charts" not in context and "straight" not in context
