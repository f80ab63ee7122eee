import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.CharField(max_length=100, unique=True)),
                ("model_version", models.PositiveIntegerField()),
                ("revision", models.BigIntegerField(help_text="It holds every change up to this one.")),
                ("people", models.PositiveIntegerField()),
                ("problem", models.TextField(blank=True, help_text="Why a process could not load it.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("vector", models.BinaryField()),
                (
                    "nearest_row",
                    models.IntegerField(help_text="In the snapshot. A newcomer joins that person's circle."),
                ),
                (
                    "person_revision",
                    models.BigIntegerField(help_text="The state of the person that was embedded."),
                ),
                ("revision", models.BigIntegerField(db_index=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="matching.snapshot"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("snapshot", "person"), name="embedding_once")
                ],
            },
        ),
    ]
