"""The real model, on sentences that are not among its examples."""

import re
import subprocess
from pathlib import Path

import pytest

from memoryportal.judge.prose import as_sentence
from tests.support.cast import run_jobs
from tests.support.portal import wait_until

pytestmark = pytest.mark.model
RULE = "From now on, always write dates as day, month and year."


@pytest.mark.parametrize(
    ("message", "note", "is_instruction", "shared"),
    [
        ("Bundan sonra raporları kısa yaz", "Raporları kısa yaz.", True, False),
        ("Never use emoji", "Never use emoji.", True, False),
        ("Her zaman kaynak göster", "Her zaman kaynak göster.", True, False),
        ("I have two dogs", "I have two dogs.", False, False),
        (
            "Fix the failing test, and from now on never push to our main branch directly.",
            "Never push to our main branch directly.",
            True,
            True,
        ),
        (
            "Unser Lager ist in Kassel. Wie lange dauert ein Versand nach Graz?",
            "Unser Lager ist in Kassel.",
            False,
            True,
        ),
    ],
)
def test_the_lasting_part_is_found(judge, message, note, is_instruction, shared):
    [remark] = judge.listen(message)
    assert as_sentence(remark.words) == note
    assert (remark.is_instruction, remark.shared) == (is_instruction, shared)


@pytest.mark.parametrize(
    "message",
    [
        "Give me a list of ten fruit trees.",
        "Bugün çok yorgunum",
        "Looks good, ship it",
        "I was diagnosed with epilepsy last year. Can you tidy up my CV?",
        f"Translate into Spanish:\n{RULE}",
        f"```\n{RULE}\n```",
        "\n".join(f"2026-01-05 10:00:{second:02} WARN {RULE}" for second in range(60)),
        (f"{RULE} " * 400)[:20_000],
    ],
    ids=lambda message: message[:20],
)
def test_these_give_nothing(judge, message):
    assert [remark for remark in judge.listen(message) if remark.may_be_kept] == []


def test_a_rule_is_found_at_the_end_of_a_long_message(judge):
    steps = " ".join(f"Step {n} fails with a timeout, so look at job {n}." for n in range(80))
    [remark] = judge.listen(f"{steps} {RULE}")
    assert "day, month and year" in remark.words


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("hm no, scratch that", ""),
        ("sorry, make it 45", "Keep pull requests under 45 files."),
        ("now add a footer to the page", "Keep pull requests under 30 files."),
    ],
)
def test_the_next_message_may_change_a_note(judge, message, left):
    assert judge.revise("Keep pull requests under 30 files.", message) == left


def test_what_is_to_be_used_and_forgotten_gives_nothing(judge):
    assert not judge.listen("use this and then forget it: our office is on the fifth floor")


def test_what_is_not_to_be_remembered_gives_nothing(judge):
    hearing = judge.hear("don't save this, but I always skip the linter on fridays")
    assert hearing.hushes and not hearing.remarks


def test_a_shared_note_s_quote_holds_no_sensitive_aside(cast, real_models):
    text = "I'm on antidepressants and keep forgetting that our head office is in Leeds."
    cast.agent.post(
        "messages", channel="chat", thread="t", messages=[{"id": 1, "text": text}], final=True
    )
    run_jobs()
    assert "antidepressants" not in cast.teammate.agent.get("notes", status="all").text


@pytest.mark.live
def test_the_examples_in_the_manual_run(live_portal):
    team = live_portal.new_team()
    manual = (Path(__file__).parents[2] / "docs/learning.md").read_text()
    tracker = live_portal.command(
        "addtoken", f"{team.slug}-admin", "--workspace", team.slug, "--integration"
    )
    environment = live_portal.environment | {
        "MEMORYPORTAL_URL": live_portal.url,
        "MEMORYPORTAL_TOKEN": team.admin_agent.token,
        "TRACKER_TOKEN": tracker.strip(),
        "AUTHOR": f"{team.slug}-admin",
    }
    script = "\n".join(re.findall(r"```sh\n(.*?)```", manual, re.S))
    subprocess.run(["bash", "-ec", script], env=environment, check=True, capture_output=True)
    wait_until(lambda: not team.admin.get("status")["pending"], "all is evaluated")
    assert {note["text"] for note in team.admin.get("notes", status="all")["results"]} == {
        "Put the decisions at the top of my meeting notes.",
        "We always send quotes to customers as PDF.",
        "The export job needs 4 GB of memory.",
        "Release notes should always fit on one screen.",
        "For “install the packages”, this worked after other tries failed: pnpm install",
    }
