"""What a process keeps current note by note is what it would have built from nothing."""

import random
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from memoryportal.judge import words
from memoryportal.workspaces.locks import locked
from notes import gate
from notes.deletion import delete_permanently
from notes.drafts import Draft
from notes.recall import copies, lines, memory_for, recall, search
from tests.support.cast import run_jobs
from topics import actions as topics

WORDS = "deploy release invoice staging never always Friday cache queue review branch".split()  # noqa: SIM905


def seen_by(actor):
    project = actor.project("api")
    return (
        copies.copy_for(actor, project).content,
        [recall(actor, project, max_chars=cap).context for cap in (900, 100_000)],
        [search.rank(actor, "deploy queue", status=each) for each in ("active", "current", "all")],
    )


def seen_afresh(actor):
    with locked(actor.workspace):
        return seen_by(actor)


class Team:
    def __init__(self, cast, dice):
        self.cast, self.dice, self.admin = cast, dice, cast.admin.by_hand
        self.ids = [cast.pin(self.text())]

    def text(self):
        return " ".join(self.dice.sample(WORDS, 4))

    def some_note(self):
        return self.dice.choice(self.ids)

    def some_topic(self):
        return self.dice.choice(self.cast.workspace.topics.filter(is_inbox=False))

    def add(self):
        writer = self.dice.choice([self.admin, self.cast.agent])
        place = self.dice.choice(
            [{}, {"scope": "personal"}, {"project": "api"}, {"project": "web"}]
        )
        kind, topic = self.dice.choice(["rule", "fact"]), self.dice.choice(WORDS)
        self.ids.append(writer.add(self.text(), kind=kind, topic=topic, **place))

    def dispute(self):
        scope = self.dice.choice(["personal", "workspace"])
        self.cast.agent.post(
            "notes", text=self.text(), scope=scope, conflicts_with=self.some_note()
        )

    def follow(self):
        path = self.dice.choice(["AGENTS.md", "docs/AGENTS.md", "a/CLAUDE.md"])
        steps = "".join(
            f"{n}. Step {word}\n" for n, word in enumerate(self.dice.sample(WORDS, 3), 1)
        )
        files = [{"path": path, "text": f"# Rules\n\n- {self.text()}\n\n## Steps\n\n{steps}"}]
        answer = self.cast.agent.post(
            "imports/follow", files=files, repository=path, project="api", beside_others=True
        )
        assert answer.status_code == 200, answer.content
        self.ids = list(self.cast.workspace.notes.values_list("pk", flat=True))

    def edit(self):
        self.admin.patch(f"notes/{self.some_note()}", text=self.text())

    def archive(self):
        self.admin.delete(f"notes/{self.some_note()}")

    def restore(self):
        self.admin.post(f"notes/{self.some_note()}/restore")

    def rename_topic(self):
        name = f"Topic {self.dice.random()}"
        assert self.admin.patch(f"topics/{self.some_topic().pk}", name=name).status_code == 200

    def delete_topic(self):
        topics.delete_topic(self.cast.admin.actor, self.some_topic().pk)

    def work(self):
        run_jobs()


@pytest.mark.parametrize("require_confirmation", [False, True])
def test_no_series_of_changes_makes_it_differ(cast, scripted, require_confirmation):
    cast.configure(require_confirmation=require_confirmation)
    team = Team(cast, dice := random.Random(require_confirmation))
    steps = [team.add, team.add, team.add, team.dispute, team.follow, team.edit, team.archive]
    steps += [team.restore, team.rename_topic, team.delete_topic, team.work]
    for _round in range(5):
        for step in dice.sample(steps, len(steps)):
            step()
            reader = dice.choice([cast.owner, cast.admin])
            assert seen_by(reader.actor) == seen_afresh(reader.actor), step


def test_after_a_write_only_that_note_is_read_again(cast, monkeypatch):
    for word in WORDS:
        cast.agent.add(f"About {word}")
    seen_by(cast.owner.actor)
    new, read = cast.agent.add("Something new"), []
    for module, name in ((lines, "line_of"), (words, "terms")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda it, real=real: read.append(it) or real(it))
    assert f"#{new} " in cast.agent.context() and cast.agent.texts(q="new") == ["Something new"]
    assert [row.pk for row in read if not isinstance(row, str)] == [new]
    assert not [text for text in read if isinstance(text, str) and "About" in text]


def test_a_write_that_a_reader_cannot_see_leaves_their_memory_as_it_is(cast):
    cast.pin("Use pnpm")
    before = memory_for(cast.admin.actor, None)
    cast.agent.add("I like tea", scope="personal")
    assert memory_for(cast.admin.actor, None) is before


def test_time_alone_ends_a_note_and_what_was_just_taught(cast, monkeypatch):
    cast.agent.add("A rule", kind="rule")
    cast.agent.add("Freeze", expires_at=(timezone.now() + timedelta(days=1)).isoformat())
    cast.agent.delete(f"notes/{(taught := cast.agent.add('Taught', kind='fact'))}")
    cast.admin.by_hand.post(f"notes/{taught}/restore")

    def first_and_count():
        entries = memory_for(cast.owner.actor, None).entries
        return (
            entries[0].ids == [taught],
            len(entries),
            len(search.rank(cast.owner.actor, "freeze")),
        )

    assert first_and_count() == (True, 3, 1)
    later = timezone.now() + timedelta(days=8)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert first_and_count() == (False, 2, 0)


def test_a_database_that_was_put_back_is_read_anew(cast):
    cast.agent.add("Kept")
    with transaction.atomic():
        gate.submit(cast.owner.actor, Draft(text="Lost in a failover"))
        assert "Lost" in cast.agent.context()
        transaction.set_rollback(True)
    assert "Lost" not in cast.agent.context()
    cast.agent.add("Later")
    assert seen_by(cast.owner.actor) == seen_afresh(cast.owner.actor)


def test_another_process_hears_of_a_permanent_deletion_at_once(cast, monkeypatch):
    note = cast.pin("Deploy the queue")
    seen_by(cast.owner.actor)
    monkeypatch.setattr("memoryportal.core.cache.RevisionCache.clear_all", lambda: None)
    delete_permanently(cast.admin.actor, note)
    assert seen_by(cast.owner.actor)[2] == [[], [], []] and "Deploy" not in cast.agent.context()
