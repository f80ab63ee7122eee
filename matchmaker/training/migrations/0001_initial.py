import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "folder",
                    models.CharField(
                        blank=True, help_text="Empty if never promoted, or pruned.", max_length=100
                    ),
                ),
                ("settings", models.JSONField()),
                (
                    "revision",
                    models.BigIntegerField(help_text="It was trained on every change up to this one."),
                ),
                ("people", models.PositiveIntegerField()),
                ("friendships", models.PositiveIntegerField()),
                (
                    "figures",
                    models.JSONField(help_text="For this model and each baseline, the held-out measures."),
                ),
                ("promoted", models.BooleanField()),
                ("verdict", models.TextField()),
                ("problem", models.TextField(blank=True, help_text="Why its folder could not be loaded.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "run",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="model_version",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="TrainingSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "layer",
                    models.CharField(
                        choices=[("sage", "sage"), ("gcn", "gcn"), ("gat", "gat"), ("mpnn", "mpnn")],
                        default="sage",
                        max_length=10,
                    ),
                ),
                (
                    "aggregation",
                    models.CharField(
                        choices=[("mean", "mean"), ("sum", "sum"), ("max", "max")],
                        default="mean",
                        max_length=10,
                    ),
                ),
                ("depth", models.PositiveSmallIntegerField(default=2)),
                ("width", models.PositiveSmallIntegerField(default=32)),
            ],
            options={
                "verbose_name_plural": "training settings",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_training_settings")
                ],
            },
        ),
    ]
