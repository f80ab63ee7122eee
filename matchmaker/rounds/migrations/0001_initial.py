import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Introduction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.FloatField()),
                (
                    "state",
                    models.CharField(
                        choices=[("planned", "Planned"), ("sent", "Sent"), ("dropped", "Dropped")],
                        default="planned",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "title",
                    models.CharField(help_text="Members see it, such as “Friday coffee”.", max_length=100),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("friends", "Friends"), ("dates", "Dates")], default="friends", max_length=10
                    ),
                ),
                (
                    "across_circles",
                    models.BooleanField(
                        default=False,
                        help_text="Pair only people from different circles, to mix the community.",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pairing", "Pairing"),
                            ("preview", "Ready to send"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                        ],
                        default="pairing",
                        max_length=10,
                    ),
                ),
                ("scheduled", models.BooleanField(default=False, help_text="Sent as soon as it is paired.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        help_text="The latest.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "introduction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="rounds.introduction",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="rounds.round",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="introduction",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="introductions", to="rounds.round"
            ),
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "title",
                    models.CharField(help_text="Members see it, such as “Friday coffee”.", max_length=100),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("friends", "Friends"), ("dates", "Dates")], default="friends", max_length=10
                    ),
                ),
                (
                    "across_circles",
                    models.BooleanField(
                        default=False,
                        help_text="Pair only people from different circles, to mix the community.",
                    ),
                ),
                ("next_at", models.DateTimeField(verbose_name="next round")),
                ("every_weeks", models.PositiveSmallIntegerField(default=0, help_text="Zero for just once.")),
            ],
            options={
                "ordering": ["next_at"],
                "abstract": False,
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("purpose__in", ["friends", "dates"])), name="schedule_purpose"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Meeting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "high",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "low",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="people.person",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("low", "high"), name="meeting_once"),
                    models.CheckConstraint(
                        condition=models.Q(("low__lt", models.F("high"))), name="meeting_in_order"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.CheckConstraint(
                condition=models.Q(("purpose__in", ["friends", "dates"])), name="round_purpose"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("round", "person"), name="participant_once"),
        ),
    ]
