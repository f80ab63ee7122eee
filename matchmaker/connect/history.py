"""What a member keeps of a conversation whatever happens later, so that they can report or download it.

None of it changes when the other blocks, unmatches or pauses, so it does not tell which they did.
"""

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce

from matchmaker.connect.models import Message, Seat
from matchmaker.people.models import Person
from matchmaker.safety.models import Block
from matchmaker.safety.visibility import sees

UNNAMED = Value(str(Person()))


def talked_with(person: Person) -> QuerySet[Seat]:
    """The others' seats in every conversation of `person` that holds a message."""
    own = person.seats.exclude(conversation__last_message_at=None)
    return Seat.objects.filter(conversation__in=own.values("conversation")).exclude(person=person)


def received_by(person: Person) -> QuerySet[Message]:
    """A trio goes on without somebody who left, blocked or was suspended. They do not get that part."""
    still_in = Q(left=False, conversation__low__isnull=False) if person.suspended else Q(left=False)
    seat = person.seats.filter(
        still_in | Q(read_up_to__gte=OuterRef("pk")), conversation=OuterRef("conversation")
    )
    parted = Block.between(person, OuterRef("sender")).filter(created_at__lt=OuterRef("sent_at"))
    return Message.objects.filter(
        Exists(seat), ~Exists(parted), conversation__in=person.seats.values("conversation")
    ).exclude(sender=person)


def name_known_to(person: Person, field: str, otherwise: F | Value = UNNAMED) -> Case:
    """Of somebody unseen, the name that they talked under: a later one is not for `person` to learn."""
    talked_under = talked_with(person).filter(person=OuterRef(field)).order_by("-pk").values("name")[:1]
    return Case(
        When(sees(person, field), then=F(f"{field}__name")),
        default=Coalesce(Subquery(talked_under), otherwise, output_field=TextField()),
        output_field=TextField(),
    )
