from django.db import models
from django.db.models import F, Q

from matchmaker.people.models import Person


class Block(models.Model):
    """Hides two people from each other, whichever of them asked for it."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="blocks", db_index=False)
    target = models.ForeignKey(Person, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "target"], name="block_once"),
            models.CheckConstraint(condition=~Q(person=F("target")), name="no_self_block"),
        ]

    def __str__(self) -> str:
        return f"Block {self.pk}"
