from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from matchmaker.people.models import Person, Purpose


class Reaction(models.Model):
    """A like or a pass: a directed edge of the graph."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="reactions", db_index=False)
    target = models.ForeignKey(Person, models.CASCADE, related_name="+")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.FRIENDS)
    liked = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "target", "purpose"], name="reaction_once"),
            models.CheckConstraint(condition=~Q(person=F("target")), name="no_self_reaction"),
            models.CheckConstraint(condition=Q(purpose__in=Purpose.values), name="reaction_purpose"),
        ]

    def __str__(self) -> str:
        return "Like" if self.liked else "Pass"
