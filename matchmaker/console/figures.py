"""The dashboard's counts."""

from django.db.models import Count, Exists, OuterRef, Q

from matchmaker.connect.models import Match, Message, Reaction
from matchmaker.people.models import VISIBLE, Friendship, Person

ISOLATED = VISIBLE & ~Q(
    Exists(Friendship.objects.filter(low=OuterRef("pk")))
    | Exists(Friendship.objects.filter(high=OuterRef("pk")))
)


def headcounts() -> dict[str, int]:
    return Person.objects.aggregate(
        members=Count("pk", filter=VISIBLE),
        not_joined=Count("pk", filter=Q(status=Person.Status.HIDDEN)),
        isolated=Count("pk", filter=ISOLATED),
    ) | {"friendships": Friendship.objects.count()}


def funnel() -> dict[str, int]:
    """How many of today's members have come how far."""
    steps = {
        "Were shown matches": Q(first_shown_matches_at__isnull=False),
        "Liked somebody": Q(pk__in=Reaction.objects.filter(liked=True).values("person")),
        "Have a match": Q(pk__in=Match.objects.values("low")) | Q(pk__in=Match.objects.values("high")),
        "Have sent a message": Q(Exists(Message.objects.filter(sender=OuterRef("pk")))),
    }
    counts = Person.objects.filter(VISIBLE).aggregate(
        **{f"step_{number}": Count("pk", filter=step) for number, step in enumerate(steps.values())}
    )
    return dict(zip(steps, counts.values(), strict=True))
