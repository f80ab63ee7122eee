"""Reading matches."""

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import AuthorizationError
from pydantic import BaseModel, Field
from pydantic_core import to_json

from matchmaker.api.access import SignedInMember
from matchmaker.api.errors import InvalidError, failures
from matchmaker.api.lookup import visible_person
from matchmaker.api.records import PurposeName
from matchmaker.matching.cursors import CursorError
from matchmaker.matching.eligibility import Objection
from matchmaker.matching.lists import MAX_LIMIT, MAX_RADIUS, Order, Search, find_matches
from matchmaker.matching.pairs import standing
from matchmaker.people.models import Community, Person, Purpose

router = Router(tags=["Matches"])


class MatchQuery(BaseModel):
    limit: int = Field(default=20, ge=1, le=MAX_LIMIT)
    radius: float | None = Field(
        default=None, ge=0, le=MAX_RADIUS, description="No match is further than this in the embedding space."
    )
    order: Order = Field(default="best", description="By the ranker's score, or nearest first.")
    purpose: PurposeName = "friends"
    cursor: str = Field(default="", description="The `next` of the page before.")


class Match(BaseModel):
    id: str
    name: str
    score: float = Field(description="Higher is better.")
    distance: float = Field(description="In the embedding space, from 0 to 2.")
    reasons: list[str]


class Matches(BaseModel):
    model: int | None = Field(description="The model's version; null while matches come from profiles alone.")
    radius: float
    next: str | None = Field(description="The cursor of the next page; null on the last.")
    matches: list[Match]


class Pair(BaseModel):
    model: int | None
    eligible: bool = Field(description="Whether `other` may be suggested to `person`.")
    rank: int | None = Field(description="From 1; null outside the first hundred.")
    score: float
    distance: float
    reasons: list[str]


@router.get("/people/{path:id}/matches", response={200: Matches, **failures(404)})
def list_matches(request: HttpRequest, id: str, query: Query[MatchQuery]) -> HttpResponse:
    """The people whom one person should meet."""
    return _page(visible_person(id), query, "external_id")


@router.get("/me/matches", response={200: Matches, **failures(403)}, auth=SignedInMember())
def list_my_matches(request: HttpRequest, query: Query[MatchQuery]) -> HttpResponse:
    """The signed-in member's own matches, under the random ids that pages use."""
    if query.purpose == Purpose.DATES and not Community.get().dating_enabled:
        raise AuthorizationError(message="Dating is off in this community.")
    return _page(request.auth, query, "public_id")  # type: ignore[attr-defined]


@router.get("/pair", response={200: Pair, **failures(404)})
def score_a_pair(request: HttpRequest, person: str, other: str, purpose: PurposeName = "friends") -> Pair:
    """How `other` stands in the list of `person`."""
    asker, candidate = visible_person(person), visible_person(other)
    if asker == candidate:
        raise InvalidError(("other", "A pair is two different people."))
    found = standing(asker, candidate, purpose)
    return Pair(
        model=found.model,
        eligible=not found.objections,
        rank=found.rank,
        score=found.score,
        distance=found.distance,
        reasons=[] if found.objections & Objection.UNSEEN else found.reasons,
    )


def _page(person: Person, query: MatchQuery, id_field: str) -> HttpResponse:
    search = Search(query.purpose, query.order, query.radius)
    try:
        found = find_matches(person, search, query.limit, query.cursor)
    except CursorError as error:
        raise InvalidError(("cursor", str(error))) from error
    matches = [
        {
            "id": getattr(match.person, id_field),
            "name": match.person.name,
            "score": match.score,
            "distance": match.distance,
            "reasons": match.reasons,
        }
        for match in found.suggestions
    ]
    # Written directly: checking our own answer against `Matches` would slow every request.
    body = {"model": found.model, "radius": found.radius, "next": found.next, "matches": matches}
    return HttpResponse(to_json(body), content_type="application/json", headers={"Cache-Control": "no-store"})
