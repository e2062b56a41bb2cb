import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("workspaces", "0002_quiet_seconds"),
    ]

    operations = [
        migrations.AddField(
            model_name="workspace",
            name="max_followed_notes",
            field=models.PositiveIntegerField(
                default=5000,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="workspace",
            name="session_chars",
            field=models.PositiveIntegerField(
                default=38000,
                validators=[
                    django.core.validators.MinValueValidator(1000),
                    django.core.validators.MaxValueValidator(38000),
                ],
            ),
        ),
    ]
