"""What waits for a member: conversations, messages, requests and likes, all under `may_see`."""

from django.db.models import Exists, Func, OuterRef, Q, QuerySet, Subquery, Sum

from matchmaker.connect.models import Conversation, FriendRequest, Match, Message, Reaction, Seat
from matchmaker.people.models import Friendship, Pair, Person
from matchmaker.safety.visibility import sees


def may_talk(person: Person, other: Person) -> bool:
    pair = Pair.of(person, other)
    ties = (Match.objects.all(), Friendship.objects.all(), Conversation.objects.filter(introduced=True))
    return any(tie.filter(**pair).exists() for tie in ties)


def may_unmatch(person: Person, other: Person) -> bool:
    pair = Pair.of(person, other)
    return (
        Match.objects.filter(**pair).exists() or Conversation.objects.filter(**pair, introduced=True).exists()
    )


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
    """Seats with `unread` and `last_text`, the latest first."""
    messages = messages_for(person).filter(conversation=OuterRef("conversation"))
    unread = messages.filter(pk__gt=OuterRef("read_up_to")).exclude(sender=person)
    return (
        seats_of(person)
        .exclude(conversation__last_message_at=None)
        .annotate(
            unread=Subquery(unread.values(count=Func("pk", function="COUNT"))),
            last_text=Subquery(messages.order_by("-pk").values("text")[:1]),
        )
        .order_by("-conversation__last_message_at")
    )


def unread_count(person: Person) -> int:
    return inbox_of(person).aggregate(total=Sum("unread", default=0))["total"]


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
    return person.requests_received.filter(sees(person, "person"), _not_yet_friends(), declined=False)


def requests_from(person: Person) -> QuerySet[FriendRequest]:
    return person.requests_sent.filter(sees(person, "target"), _not_yet_friends())


def _not_yet_friends() -> Q:
    """An import can make the friendship that a request asks for."""
    one, other = OuterRef("person"), OuterRef("target")
    return ~Q(Exists(Friendship.objects.filter(Q(low=one, high=other) | Q(low=other, high=one))))


def unanswered_likes(person: Person, purpose: str) -> QuerySet[Reaction]:
    answer = person.reactions.filter(target=OuterRef("person"), purpose=purpose)
    return person.reactions_received.filter(
        sees(person, "person"), ~Exists(answer), purpose=purpose, liked=True
    )
