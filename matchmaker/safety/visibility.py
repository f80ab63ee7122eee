"""The one rule for who may see, or act on, whom."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from matchmaker.people.models import VISIBLE, Person
from matchmaker.safety.models import Block

Fact = TypeVar("Fact", np.bool_, Q)


def may_see(viewer_is_visible: Fact, other_is_visible: Fact, blocked_either_way: Fact) -> Fact:
    """Written with operators, so that matching can compile it and the database can filter by it."""
    return viewer_is_visible & other_is_visible & ~blocked_either_way


def everybody_visible_to(viewer: Person) -> QuerySet[Person]:
    viewer_is_visible = Q() if viewer.visible else Q(pk__in=[])
    blocked = Q(Exists(Block.between(viewer, OuterRef("pk"))))
    return Person.objects.filter(may_see(viewer_is_visible, VISIBLE, blocked))


def visible_to(viewer: Person, people: Sequence[Person]) -> list[Person]:
    """Those of a few `people` whom `viewer` may see."""
    seen = set(everybody_visible_to(viewer).filter(pk__in=[person.pk for person in people]))
    return [person for person in people if person in seen]


def sees(person: Person, field: str) -> Exists:
    """A filter for rows whose `field` is somebody whom `person` may see."""
    return Exists(everybody_visible_to(person).filter(pk=OuterRef(field)))
