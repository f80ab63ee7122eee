"""What waits for a member: conversations, messages, requests and likes, all under `may_see`."""

from django.db.models import Exists, Func, OuterRef, Q, QuerySet, Subquery, Sum

from matchmaker.connect.models import Conversation, FriendRequest, Match, Message, Reaction, Seat
from matchmaker.people.models import Friendship, Pair, Person
from matchmaker.safety.visibility import sees


def may_talk(person: Person, other: Person) -> bool:
    pair = Pair.of(person, other)
    ties = (Match.objects.all(), Friendship.objects.all(), Conversation.objects.filter(introduced=True))
    return any(tie.filter(**pair).exists() for tie in ties)


def seats_of(person: Person) -> QuerySet[Seat]:
    """The conversations that are open to `person`: with matches, friends, or people introduced."""
    pair = {"low": OuterRef("conversation__low"), "high": OuterRef("conversation__high")}
    return person.seats.filter(
        Q(conversation__introduced=True)
        | Exists(Match.objects.filter(**pair))
        | Exists(Friendship.objects.filter(**pair)),
        Exists(_company_of(person).filter(conversation=OuterRef("conversation"))),
        left=False,
    ).select_related("conversation")


def company_in(person: Person, seats: list[Seat]) -> dict[int, list[Person]]:
    """For each conversation, the others in it whom `person` may see."""
    found: dict[int, list[Person]] = {seat.conversation_id: [] for seat in seats}
    for seat in _company_of(person).filter(conversation__in=found).select_related("person").order_by("pk"):
        found[seat.conversation_id].append(seat.person)
    return found


def _company_of(person: Person) -> QuerySet[Seat]:
    return Seat.objects.filter(sees(person, "person"), left=False).exclude(person=person)


def messages_for(person: Person) -> QuerySet[Message]:
    """In a trio, two people who have blocked each other both hear only the third."""
    return Message.objects.filter(Q(sender=None) | sees(person, "sender"))


def inbox_of(person: Person) -> QuerySet[Seat]:
    """Seats with `unread`, `last_text` and `last_sender`, the latest first."""
    latest = messages_for(person).filter(conversation=OuterRef("conversation")).order_by("-pk")[:1]
    return (
        seats_of(person)
        .exclude(conversation__last_message_at=None)
        .annotate(
            unread=_unread(person),
            last_text=Subquery(latest.values("text")),
            last_sender=Subquery(latest.values("sender")),
        )
        .order_by("-conversation__last_message_at")
    )


def unread_count(person: Person) -> int:
    return seats_of(person).aggregate(total=Sum(_unread(person), default=0))["total"]


def _unread(person: Person) -> Subquery:
    """For a seat."""
    messages = messages_for(person).filter(
        conversation=OuterRef("conversation"), pk__gt=OuterRef("read_up_to")
    )
    return Subquery(messages.exclude(sender=person).values(count=Func("pk", function="COUNT")))


def silent_matches(person: Person) -> QuerySet[Match]:
    """Matches in which nobody has written yet, the latest first."""
    started = Conversation.objects.filter(low=OuterRef("low"), high=OuterRef("high")).exclude(
        last_message_at=None
    )
    return (
        Match.objects.filter(
            Pair.involving(person), sees(person, "low"), sees(person, "high"), ~Exists(started)
        )
        .select_related("low", "high")
        .order_by("-created_at")
    )


def requests_to(person: Person) -> QuerySet[FriendRequest]:
    return person.requests_received.filter(sees(person, "person"), _still_open(), declined=False)


def requests_from(person: Person) -> QuerySet[FriendRequest]:
    return person.requests_sent.filter(sees(person, "target"), _still_open())


def _still_open() -> Q:
    """An import can make the friendship that a request asks for."""
    one, other = OuterRef("person"), OuterRef("target")
    friends = Friendship.objects.filter(Q(low=one, high=other) | Q(low=other, high=one))
    return Q(~Exists(friends), withdrawn=False)


def unanswered_likes(person: Person, purpose: str) -> QuerySet[Reaction]:
    answer = person.reactions.filter(target=OuterRef("person"), purpose=purpose)
    return person.reactions_received.filter(
        sees(person, "person"), ~Exists(answer), purpose=purpose, liked=True
    )
