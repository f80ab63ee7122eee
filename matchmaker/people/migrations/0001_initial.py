import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import matchmaker.people.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Clock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Departure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("person_id", models.BigIntegerField(unique=True)),
                ("id_digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("email_digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("revision", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.SlugField(allow_unicode=True, max_length=60, unique=True)),
                ("text", models.CharField(max_length=300)),
                ("choices", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="Matchmaker", max_length=100)),
                ("dating_enabled", models.BooleanField(default=False, verbose_name="dating is on")),
                ("open_signup", models.BooleanField(default=False, verbose_name="anybody may sign up")),
                ("join_code", models.CharField(blank=True, editable=False, max_length=50)),
                (
                    "departure_salt",
                    models.CharField(
                        default=matchmaker.people.models.new_public_id, editable=False, max_length=20
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "community",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_community")],
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(
                        default=matchmaker.people.models.new_public_id,
                        max_length=254,
                        unique=True,
                        verbose_name="id",
                    ),
                ),
                (
                    "public_id",
                    models.CharField(
                        default=matchmaker.people.models.new_public_id,
                        editable=False,
                        max_length=20,
                        unique=True,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("hidden", "Not joined yet"), ("active", "Active"), ("paused", "Paused")],
                        default="hidden",
                        max_length=10,
                    ),
                ),
                ("suspended", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("search_name", matchmaker.people.models.SearchNameField(default="", editable=False)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("birth_date", models.DateField(blank=True, null=True)),
                (
                    "birth_date_is_estimate",
                    models.BooleanField(default=False, help_text="Only an age was given."),
                ),
                ("gender", models.CharField(blank=True, max_length=60)),
                ("occupation", models.CharField(blank=True, max_length=200)),
                ("education", models.CharField(blank=True, max_length=200)),
                ("city", models.CharField(blank=True, max_length=200)),
                ("latitude", models.FloatField(blank=True, null=True)),
                ("longitude", models.FloatField(blank=True, null=True)),
                ("interests", models.JSONField(blank=True, default=list)),
                ("bio", models.TextField(blank=True, max_length=2000)),
                ("answers", models.JSONField(blank=True, default=dict)),
                (
                    "looking_for",
                    models.CharField(
                        choices=[("friends", "Friends"), ("dates", "Dates"), ("both", "Both")],
                        default="friends",
                        max_length=10,
                    ),
                ),
                ("photos", models.JSONField(blank=True, default=list, editable=False)),
                (
                    "joins_rounds",
                    models.BooleanField(default=False, verbose_name="joins introduction rounds"),
                ),
                ("wants_mail", models.BooleanField(default=True, verbose_name="gets notices by email")),
                ("withheld", models.JSONField(blank=True, default=list)),
                ("shows_mutual_friends", models.BooleanField(default=False)),
                ("edited_fields", models.JSONField(blank=True, default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("first_shown_matches_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("revision", models.BigIntegerField(default=0, editable=False)),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "people",
            },
        ),
        migrations.CreateModel(
            name="Friendship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("weight", models.FloatField(default=1, verbose_name="closeness")),
                ("since", models.DateTimeField(blank=True, null=True)),
                ("low_closeness", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("high_closeness", models.PositiveSmallIntegerField(blank=True, null=True)),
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
            },
        ),
        migrations.CreateModel(
            name="EndedFriendship",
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
            },
        ),
        migrations.CreateModel(
            name="DealBreakers",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(choices=[("friends", "Friends"), ("dates", "Dates")], max_length=10),
                ),
                ("min_age", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("max_age", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("genders", models.JSONField(blank=True, default=list)),
                ("max_distance_km", models.FloatField(blank=True, null=True)),
                ("required_interests", models.JSONField(blank=True, default=list)),
                ("excluded_interests", models.JSONField(blank=True, default=list)),
                ("answers", models.JSONField(blank=True, default=dict)),
                (
                    "edited",
                    models.BooleanField(
                        default=False, help_text="Set by the member, so an import leaves it alone."
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deal_breakers",
                        to="people.person",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deal-breakers",
            },
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(fields=["revision", "id"], name="people_pers_revisio_36f992_idx"),
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.CheckConstraint(
                condition=models.Q(("external_id", ""), _negated=True), name="person_has_an_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["hidden", "active", "paused"])), name="known_status"
            ),
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.CheckConstraint(
                condition=models.Q(("looking_for__in", ["friends", "dates", "both"])),
                name="known_looking_for",
            ),
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("latitude", None), ("longitude", None)),
                    models.Q(
                        ("latitude__isnull", False),
                        ("longitude__isnull", False),
                        ("latitude__range", (-90, 90)),
                        ("longitude__range", (-180, 180)),
                    ),
                    _connector="OR",
                ),
                name="place_is_on_earth",
            ),
        ),
        migrations.AddConstraint(
            model_name="friendship",
            constraint=models.UniqueConstraint(fields=("low", "high"), name="friendship_once"),
        ),
        migrations.AddConstraint(
            model_name="friendship",
            constraint=models.CheckConstraint(
                condition=models.Q(("low__lt", models.F("high"))), name="friendship_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="friendship",
            constraint=models.CheckConstraint(
                condition=models.Q(("weight__gt", 0), ("weight__lte", 1000000000000.0)),
                name="closeness_is_positive",
            ),
        ),
        migrations.AddConstraint(
            model_name="endedfriendship",
            constraint=models.UniqueConstraint(fields=("low", "high"), name="endedfriendship_once"),
        ),
        migrations.AddConstraint(
            model_name="endedfriendship",
            constraint=models.CheckConstraint(
                condition=models.Q(("low__lt", models.F("high"))), name="endedfriendship_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="dealbreakers",
            constraint=models.UniqueConstraint(fields=("person", "purpose"), name="deal_breakers_once"),
        ),
        migrations.AddConstraint(
            model_name="dealbreakers",
            constraint=models.CheckConstraint(
                condition=models.Q(("purpose__in", ["friends", "dates"])), name="deal_breakers_purpose"
            ),
        ),
        migrations.AddConstraint(
            model_name="dealbreakers",
            constraint=models.CheckConstraint(
                condition=models.Q(("min_age__lte", models.F("max_age"))), name="age_range_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="dealbreakers",
            constraint=models.CheckConstraint(
                condition=models.Q(("max_age__lte", 120), ("min_age__lte", 120)), name="human_ages"
            ),
        ),
        migrations.AddConstraint(
            model_name="dealbreakers",
            constraint=models.CheckConstraint(
                condition=models.Q(("max_distance_km__gte", 0)), name="distance_is_not_negative"
            ),
        ),
    ]
