"""Friendships, reactions and blocks, one at a time. Deleting what is not there succeeds."""

from datetime import datetime
from typing import Literal

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from matchmaker.api import writing
from matchmaker.api.errors import failures
from matchmaker.api.lookup import find_person
from matchmaker.api.paging import PageQuery, page_of
from matchmaker.api.records import BlockRecord, FriendshipKey, FriendshipRecord, ReactionKey, ReactionRecord
from matchmaker.people.models import Friendship

router = Router(tags=["Friendships, reactions and blocks"])


class Outcome(BaseModel):
    result: Literal["added", "changed", "unchanged"]


class StoredFriendship(BaseModel):
    person: str
    friend: str
    since: datetime | None
    weight: float


class Friendships(BaseModel):
    friendships: list[StoredFriendship]
    next: str | None


class FriendshipsQuery(PageQuery):
    person: str | None = Field(default=None, description="Only this person's.")


PUT = {200: Outcome, **failures(403, 409, 413)}
DELETE = {204: None, **failures(403)}


@router.get("/friendships", response={200: Friendships, **failures()})
def list_friendships(request: HttpRequest, query: Query[FriendshipsQuery]) -> Friendships:
    links = Friendship.objects.select_related("low", "high").only(
        "weight", "since", "low__external_id", "high__external_id"
    )
    if query.person is not None:
        person = find_person(query.person)
        links = links.filter(Friendship.involving(person)) if person else links.none()
    page, cursor = page_of(links, query)
    shown = [
        StoredFriendship(
            person=link.low.external_id,
            friend=link.high.external_id,
            since=link.since,
            weight=link.weight,
        )
        for link in page
    ]
    return Friendships(friendships=shown, next=cursor)


@router.put("/friendships", response=PUT)
def put_friendship(request: HttpRequest, friendship: FriendshipRecord) -> dict[str, str]:
    return {"result": writing.put_one("friendships", friendship)}


@router.delete("/friendships", response=DELETE)
def delete_friendship(request: HttpRequest, key: Query[FriendshipKey]) -> Status[None]:
    writing.delete(key)
    return Status(204, None)


@router.put("/reactions", response=PUT)
def put_reaction(request: HttpRequest, reaction: ReactionRecord) -> dict[str, str]:
    """Like or pass. Two likes make a match, of which both people get a notice."""
    return {"result": writing.put_one("reactions", reaction)}


@router.delete("/reactions", response=DELETE)
def delete_reaction(request: HttpRequest, key: Query[ReactionKey]) -> Status[None]:
    writing.delete(key)
    return Status(204, None)


@router.put("/blocks", response=PUT)
def put_block(request: HttpRequest, block: BlockRecord) -> dict[str, str]:
    """Hide two people from each other, and end their friendship."""
    return {"result": writing.put_one("blocks", block)}


@router.delete("/blocks", response=DELETE)
def delete_block(request: HttpRequest, key: Query[BlockRecord]) -> Status[None]:
    writing.delete(key)
    return Status(204, None)
