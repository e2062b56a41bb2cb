from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notes", "0002_origins"),
        ("topics", "0001_initial"),
        ("workspaces", "0003_paths_ends_and_files"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="note",
            name="note_by_workspace",
        ),
        migrations.AddField(
            model_name="note",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="note",
            name="file",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="note",
            name="filed_paths",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="note",
            name="filed_wording",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="note",
            name="follows",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="note",
            name="instructs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="note",
            name="joint",
            field=models.CharField(
                blank=True, choices=[("text", "Text"), ("step", "Step")], max_length=4
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="line_marks",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="note",
            name="paths",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="note",
            name="position",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="note",
            name="section",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="note",
            name="serial",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="note",
            name="taught_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="noteevent",
            name="earlier_expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="noteevent",
            name="earlier_paths",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="noteevent",
            name="earlier_section",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="proposal",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="proposal",
            name="paths",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="proposal",
            name="section",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="run",
            name="serial",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="run",
            name="withdrawn_ids",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="runentry",
            name="serial",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="noteevent",
            name="kind",
            field=models.CharField(
                choices=[
                    ("created", "Created"),
                    ("edited", "Text edited"),
                    ("amended", "Kind or rationale edited"),
                    ("paths_set", "Paths changed"),
                    ("end_set", "End changed"),
                    ("placed", "Moved under another heading or file"),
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
                    ("expired", "Archived as expired"),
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
        migrations.AddIndex(
            model_name="note",
            index=models.Index(
                fields=["workspace", "status", "pinned", "follows"], name="note_by_workspace"
            ),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)),
                fields=["expires_at"],
                name="note_by_end",
            ),
        ),
    ]
