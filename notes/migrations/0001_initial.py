import django.db.models.deletion
import django.db.models.functions.text
import django.db.models.lookups
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("topics", "0001_initial"),
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "filed_by",
                    models.CharField(
                        choices=[
                            ("nobody", "Nobody"),
                            ("model", "Model"),
                            ("agent", "Agent"),
                            ("person", "Person"),
                        ],
                        default="nobody",
                        max_length=8,
                    ),
                ),
                ("text", models.TextField()),
                ("fingerprint", models.CharField(max_length=64)),
                ("rationale", models.TextField(blank=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rule", "rule"),
                            ("fact", "fact"),
                            ("lesson", "lesson"),
                            ("decision", "decision"),
                            ("constraint", "constraint"),
                            ("reference", "reference"),
                        ],
                        default="fact",
                        max_length=12,
                    ),
                ),
                ("kind_stated", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("checking", "Checking"),
                            ("conflicted", "In conflict"),
                            ("stale", "Stale"),
                            ("superseded", "Superseded"),
                            ("archived", "Archived"),
                        ],
                        default="active",
                        max_length=12,
                    ),
                ),
                ("by_agent", models.BooleanField(default=True)),
                ("pinned", models.BooleanField(default=False)),
                ("dictated", models.BooleanField(default=False)),
                ("confirmed", models.BooleanField(default=False)),
                ("dismissed", models.BooleanField(default=False)),
                ("kept_apart", models.BooleanField(default=False)),
                ("merged", models.BooleanField(default=False)),
                ("run_count", models.PositiveIntegerField(default=0)),
                ("last_run_at", models.DateTimeField(null=True)),
                ("fresh_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replacements",
                        to="notes.note",
                    ),
                ),
                (
                    "scope",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="workspaces.scope",
                    ),
                ),
                (
                    "superseded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="supersedes",
                        to="notes.note",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="notes",
                        to="topics.topic",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="DeletedNote",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("deleted_at", models.DateTimeField(auto_now_add=True)),
                (
                    "scope",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.scope",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "note",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="notes.note",
                    ),
                ),
                ("vector", models.BinaryField()),
                ("space", models.CharField(max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("related", "Related"),
                            ("possibly_contradicts", "Possibly contradicts"),
                            ("contradicts", "Contradicts"),
                        ],
                        default="related",
                        max_length=20,
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_out",
                        to="notes.note",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_in",
                        to="notes.note",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NoteEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "writer",
                    models.CharField(
                        choices=[
                            ("person", "Person"),
                            ("agent", "Agent"),
                            ("portal", "Memory Portal"),
                        ],
                        default="portal",
                        max_length=8,
                    ),
                ),
                ("client", models.CharField(blank=True, max_length=60)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("created", "Created"),
                            ("edited", "Text edited"),
                            ("amended", "Kind or rationale edited"),
                            ("moved", "Moved to another topic"),
                            ("filed", "Filed under a topic"),
                            ("guessed", "Kind guessed"),
                            ("pinned", "Pinned"),
                            ("unpinned", "Unpinned"),
                            ("confirmed", "Confirmed"),
                            ("repeated", "Said again"),
                            ("merged", "Merged into a note that says the same"),
                            ("superseded", "Superseded"),
                            ("shared", "Shared with the team"),
                            ("archived", "Archived"),
                            ("restored", "Restored"),
                            ("stale", "Became stale"),
                            ("approved", "Approved"),
                            ("cleared", "Checked against the pinned notes"),
                            ("released", "Released without waiting for the check"),
                            ("reopened", "Sent to be checked again"),
                            ("conflicted", "Found to contradict a pinned note"),
                            ("flagged", "Contradicted by another note"),
                            ("kept", "Kept in a conflict"),
                            ("deleted", "Deleted permanently"),
                        ],
                        max_length=12,
                    ),
                ),
                ("earlier_text", models.TextField(blank=True)),
                ("earlier_rationale", models.TextField(blank=True)),
                ("earlier_kind", models.CharField(blank=True, max_length=12)),
                ("earlier_topic", models.CharField(blank=True, max_length=60)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspaces.member",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="notes.note",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="notes.note",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="NoteResource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=200)),
                (
                    "note",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resources",
                        to="notes.note",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rule", "rule"),
                            ("fact", "fact"),
                            ("lesson", "lesson"),
                            ("decision", "decision"),
                            ("constraint", "constraint"),
                            ("reference", "reference"),
                        ],
                        max_length=12,
                    ),
                ),
                ("rationale", models.TextField(blank=True)),
                ("resources", models.JSONField(default=list)),
                (
                    "note",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="notes.note",
                    ),
                ),
                (
                    "scope",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.scope",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Resource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.project",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[("task", "Task"), ("chat", "Chat")], default="task", max_length=4
                    ),
                ),
                ("client", models.CharField(blank=True, max_length=60)),
                ("session", models.CharField(blank=True, max_length=64)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("full_ids", models.TextField(blank=True)),
                ("indexed_ids", models.TextField(blank=True)),
                ("counted", models.BooleanField(default=False)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="workspaces.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("counted", models.BooleanField(default=False)),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="notes.note",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="notes.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "writer",
                    models.CharField(
                        choices=[
                            ("person", "Person"),
                            ("agent", "Agent"),
                            ("portal", "Memory Portal"),
                        ],
                        default="portal",
                        max_length=8,
                    ),
                ),
                ("client", models.CharField(blank=True, max_length=60)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("quote", models.TextField(blank=True)),
                ("dictated", models.BooleanField(default=False)),
                ("retry_key", models.CharField(blank=True, max_length=64)),
                ("request_digest", models.CharField(blank=True, max_length=64)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspaces.member",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="notes.note",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sources",
                        to="notes.run",
                    ),
                ),
                (
                    "via",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="notes.note",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(fields=["workspace", "status", "pinned"], name="note_by_workspace"),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(fields=["scope", "fingerprint"], name="note_by_text"),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.CheckConstraint(
                condition=django.db.models.lookups.Range(
                    django.db.models.functions.text.Length("text"), (1, 500)
                ),
                name="note_length",
            ),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "status__in",
                        ["active", "checking", "conflicted", "stale", "superseded", "archived"],
                    )
                ),
                name="note_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind__in", ["rule", "fact", "lesson", "decision", "constraint", "reference"])
                ),
                name="note_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                fields=("origin", "target", "kind"), name="link_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="noteresource",
            constraint=models.UniqueConstraint(fields=("note", "key"), name="note_resource_once"),
        ),
        migrations.AddConstraint(
            model_name="resource",
            constraint=models.UniqueConstraint(fields=("workspace", "key"), name="resource_once"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("counted", False)), fields=["id"], name="run_to_count"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("session", ""), _negated=True),
                fields=("member", "session"),
                name="run_once_a_session",
            ),
        ),
        migrations.AddIndex(
            model_name="runentry",
            index=models.Index(
                condition=models.Q(("counted", False)), fields=["id"], name="entry_to_count"
            ),
        ),
        migrations.AddConstraint(
            model_name="runentry",
            constraint=models.UniqueConstraint(fields=("run", "note"), name="entry_once"),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["retry_key"], name="source_by_retry_key"),
        ),
    ]
