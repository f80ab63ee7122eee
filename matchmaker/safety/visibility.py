"""The one rule for who may see, or act on, whom."""

from collections.abc import Sequence
from itertools import product

from django.db.models import Exists, OuterRef, Q, QuerySet

from matchmaker.people.models import VISIBLE, Person
from matchmaker.safety.models import Block


def may_see(viewer_is_visible: bool, other_is_visible: bool, blocked_either_way: bool) -> bool:
    """Takes plain facts, so that matching can compile it and apply it to its arrays."""
    return viewer_is_visible and other_is_visible and not blocked_either_way


def everybody_visible_to(viewer: Person) -> QuerySet[Person]:
    """The same rule as a query, for lists that the database must search, count or cut into pages."""
    blocks = Block.objects.filter(
        Q(person=viewer, target=OuterRef("pk")) | Q(person=OuterRef("pk"), target=viewer)
    )
    allowed = Q(pk__in=[])
    for is_visible, is_blocked in product((True, False), repeat=2):
        if may_see(viewer.visible, is_visible, is_blocked):
            allowed |= (VISIBLE if is_visible else ~VISIBLE) & Q(
                Exists(blocks) if is_blocked else ~Exists(blocks)
            )
    return Person.objects.filter(allowed)


def visible_to(viewer: Person, people: Sequence[Person]) -> list[Person]:
    """Those of a few `people` whom `viewer` may see."""
    seen = set(everybody_visible_to(viewer).filter(pk__in=[person.pk for person in people]))
    return [person for person in people if person in seen]


def sees(person: Person, field: str) -> Exists:
    """A filter for rows whose `field` is somebody whom `person` may see."""
    return Exists(everybody_visible_to(person).filter(pk=OuterRef(field)))
