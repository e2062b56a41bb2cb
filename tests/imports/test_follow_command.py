"""`memoryctl follow` in a real repository, against a real portal."""

import pytest

from tests.client.laptop import Laptop, login

pytestmark = pytest.mark.live

FILES = {
    "AGENTS.md": "# Rules\n\n- Commits are signed.\n",
    "web/CLAUDE.md": "- Indent with tabs.\n",
}


@pytest.fixture
def team(shared_portal):
    return shared_portal.new_team()


@pytest.fixture
def laptop(tmp_path):
    laptop = Laptop(tmp_path)
    laptop.git("checkout", "-q", "-b", "main")
    laptop.write(FILES)
    laptop.commit()
    return laptop


@pytest.fixture
def follow(laptop, team):
    def run(*arguments, status=0, **options):
        command = ("follow", "--project", "api", *arguments)
        done = laptop.memoryctl(*command, **login(team.admin_agent), **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def notes(team):
    return {note["id"]: note["text"] for note in team.admin.get("notes")["results"]}


def test_check_fails_until_memory_is_in_line_and_changes_nothing(laptop, team, follow):
    assert "2 added" in follow("--check", status=1)
    assert notes(team) == {}
    follow(cwd=laptop.repository / "web")
    assert "in line with 2 files" in follow("--check")


def test_a_note_keeps_its_id_through_an_edit_and_a_renamed_file(laptop, team, follow):
    follow()
    before = notes(team)
    laptop.git("mv", "web/CLAUDE.md", "web/AGENTS.md")
    laptop.write({"AGENTS.md": "# Git\n\n- Commits are always signed.\n"})
    follow()
    assert notes(team) == {pk: text.replace("are", "are always") for pk, text in before.items()}


def test_another_branch_is_checked_and_not_followed(laptop, team, follow):
    laptop.git("checkout", "-q", "-b", "idea")
    assert "Memory follows main" in follow(status=1)
    assert "would give" in follow("--check", status=1)
    assert notes(team) == {}


def test_a_file_that_git_ignores_is_left_out(laptop, team, follow):
    laptop.write({".gitignore": "vendor/\n", "vendor/AGENTS.md": "- Use their linter.\n"})
    follow()
    assert len(notes(team)) == 2


def test_an_unreadable_or_missing_file_is_not_taken_for_a_deletion(laptop, team, follow):
    follow()
    laptop.write({"AGENTS.md": "- Değişiklikler imzalanır.\n".encode("windows-1254")})
    assert "Nothing was changed. AGENTS.md" in follow(status=1)
    laptop.git("rm", "-qf", *FILES)
    assert "--allow-empty" in follow(status=1)
    assert len(notes(team)) == 2
    follow("--allow-empty")
    assert notes(team) == {}
