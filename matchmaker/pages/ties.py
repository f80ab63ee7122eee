"""Friendships and requests, as one member is shown them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from matchmaker.connect.inbox import requests_from, requests_to
from matchmaker.pages.cards import Card, card
from matchmaker.people.actions import CLOSENESS
from matchmaker.people.models import Friendship, Person


@dataclass
class Tie:
    """How somebody stands to the member."""

    card: Card
    state: str  # "friend", "asked", "asks" or ""
    closeness: int | None  # as the member said; never as the other did
    levels = CLOSENESS


def ties(member: Person, people: Sequence[Person]) -> list[Tie]:
    states = dict.fromkeys(
        requests_from(member).filter(target__in=people).values_list("target", flat=True), "asked"
    )
    states |= dict.fromkeys(
        requests_to(member).filter(person__in=people).values_list("person", flat=True), "asks"
    )
    friendships = Friendship.objects.filter(Q(low=member, high__in=people) | Q(high=member, low__in=people))
    closeness = dict(
        (one.high_id, one.low_closeness) if one.low_id == member.pk else (one.low_id, one.high_closeness)
        for one in friendships
    )
    states |= dict.fromkeys(closeness, "friend")
    return [Tie(card(member, one), states.get(one.pk, ""), closeness.get(one.pk)) for one in people]
