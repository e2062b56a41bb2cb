import pytest

from memoryportal.learning import consent
from memoryportal.learning.folders import paths_in
from tests.support.cast import run_jobs


@pytest.mark.parametrize(
    ("words", "folder"),
    [
        ("in src/billing/ we never use floats", "src/billing"),
        ("anything under `packages/ui` needs a story", "packages/ui"),
        ("never edit files in vendor/", "vendor"),
        ("no print statements in the workers folder", "workers"),
        ("in legacy/ helpers stay where they are", "legacy"),
        ("src/gen/: regenerate, never edit", "src/gen"),
        ("src/api altında her fonksiyon tip almalı", "src/api"),
        ("migrations klasöründe elle değişiklik yapma", "migrations"),
        ("tests go in tests/unit/", None),
        ("put new hooks in the hooks folder", None),
        ("type hints everywhere except in scripts/", None),
        ("use the helpers in src/utils/ for dates", None),
        ("no force pushes in release/ branches or in main", None),
        ("the timeout is set in src/config.ts", None),
        ("use retries in dev/staging", None),
        ("in src/a/ and in src/b/ use tabs", None),
        ("testleri tests/ altına koy", None),
        ("no logging in this folder", None),
    ],
)
def test_only_a_folder_that_limits_the_rule_becomes_its_path(words, folder):
    assert paths_in(words, about_code=True) == ([f"**/{folder}/**"] if folder else [])


def test_a_folder_of_documents_is_no_path():
    assert paths_in("in the invoices folder, name files by date", about_code=False) == []


def test_the_rule_comes_only_with_files_of_its_folder(cast, scripted):
    rule = "in src/billing/ we never use floats"
    scripted.mark(rule, instruction=True)
    consent.set_switch(cast.owner.actor, on=True)
    said = [{"id": 1, "text": rule}]
    cast.agent.post("messages", channel="coding", thread="t", messages=said, final=True)
    run_jobs()
    assert "floats" in cast.agent.context(paths=["src/billing/tax.py"])
    assert "floats" not in cast.agent.context(paths=["src/search/rank.py"])
