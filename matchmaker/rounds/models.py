from django.db import models
from django.db.models import Q

from matchmaker.jobs.models import Job
from matchmaker.people.models import Pair, Person, Purpose


class Plan(models.Model):
    """What the organiser chooses about a round."""

    title = models.CharField(max_length=100, help_text="Members see it, such as “Friday coffee”.")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.FRIENDS)
    across_circles = models.BooleanField(
        default=False, help_text="Pair only people from different circles, to mix the community."
    )

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(condition=Q(purpose__in=Purpose.values), name="%(class)s_purpose")
        ]


class Schedule(Plan):
    """Makes and sends a round at a set time, with no preview."""

    next_at = models.DateTimeField("next round")
    every_weeks = models.PositiveSmallIntegerField(default=0, help_text="Zero for just once.")

    class Meta(Plan.Meta):
        ordering = ["next_at"]

    def __str__(self) -> str:
        return self.title


class Round(Plan):
    class State(models.TextChoices):
        PAIRING = "pairing"
        PREVIEW = "preview", "Ready to send"
        SENDING = "sending"
        SENT = "sent"

    state = models.CharField(max_length=10, choices=State, default=State.PAIRING)
    scheduled = models.BooleanField(default=False, help_text="Sent as soon as it is paired.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="The latest.")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)

    class Meta(Plan.Meta):
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title


class Introduction(models.Model):
    """A pair or a trio of one round."""

    class State(models.TextChoices):
        PLANNED = "planned"
        SENT = "sent"
        DROPPED = "dropped"  # they could no longer meet when the round was sent

    round = models.ForeignKey(Round, models.CASCADE, related_name="introductions")
    score = models.FloatField()
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Introduction {self.pk}"


class Participant(models.Model):
    """Somebody in a round. Without an introduction, they could not be placed."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="participants", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    introduction = models.ForeignKey(Introduction, models.CASCADE, null=True, related_name="participants")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["round", "person"], name="participant_once")]

    def __str__(self) -> str:
        return str(self.person)


class Meeting(Pair):
    """Two people whom a round has introduced. No later round pairs them, whatever its purpose."""

    def __str__(self) -> str:
        return f"{self.low} and {self.high}"
