"""What another app sends. These give the shapes; the importer judges the values, as it does a file's."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from matchmaker.people.ages import OLDEST
from matchmaker.people.models import MAX_BIO_LENGTH, MAX_INTERESTS
from matchmaker.transfer import cells, values
from matchmaker.transfer.fields import ANSWER
from matchmaker.transfer.limits import MAX_DISTANCE_KM, MAX_ID_LENGTH, MAX_QUESTIONS, MAX_WEIGHT

DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
TIME = r"T[0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(Z|[+-][0-9]{2}:[0-9]{2})?"


def checked_id(text: str) -> str:
    if not text.strip():
        raise ValueError("an id cannot be blank")
    return values.identifier(text.strip())


Id = Annotated[
    str, Field(min_length=1, max_length=MAX_ID_LENGTH, examples=["ann"]), AfterValidator(checked_id)
]
PurposeName = Literal["friends", "dates"]
Visibility = Literal["visible", "hidden", "paused"]
LookingFor = Literal["friends", "dates", "both"]
Age = Annotated[int, Field(ge=0, le=OLDEST)]
Texts = Annotated[list[str], Field(max_length=MAX_INTERESTS, fail_fast=True)]
Moment = Annotated[str, Field(pattern=f"^{DAY}({TIME})?$", examples=["2024-01-31T18:00:00Z"])]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    def as_row(self) -> dict[str, str]:
        """The cells of a file that says the same. A field that was left out has none."""
        return {key: cells.text(value) for key, value in self.model_dump(exclude_unset=True).items()}


class Rules(Record):
    """Given whole: what is left out requires nothing."""

    min_age: Age | None = None
    max_age: Age | None = None
    wanted_genders: Texts = []
    max_distance_km: float | None = Field(default=None, ge=0, le=MAX_DISTANCE_KM)
    required_interests: Texts = []
    excluded_interests: Texts = []
    wanted_answers: dict[str, Texts] = Field(
        default={}, max_length=MAX_QUESTIONS, description="By question key."
    )


class DealBreakers(Record):
    friends: Rules | None = None
    dates: Rules | None = None


class Profile(Record):
    """A field that is left out stays as it is. Null empties it."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"name": "Ann", "age": 31, "interests": ["Go"], "visibility": "visible"}]
        }
    )

    name: str | None = None
    email: str | None = None
    age: Age | None = None
    birth_date: str | None = Field(default=None, pattern=f"^{DAY}$", description="Goes before `age`.")
    gender: str | None = None
    occupation: str | None = None
    education: str | None = None
    city: str | None = None
    interests: Texts | None = None
    bio: str | None = Field(default=None, max_length=MAX_BIO_LENGTH)
    looking_for: LookingFor = "friends"
    visibility: Visibility = Field(
        default="hidden", description="Make people visible only if they have agreed."
    )
    shows_mutual_friends: bool = False
    joins_rounds: bool = False
    answers: dict[str, str | None] = Field(
        default={}, max_length=MAX_QUESTIONS, description="By question key."
    )
    deal_breakers: DealBreakers = DealBreakers()

    def as_row(self) -> dict[str, str]:
        given: dict[str, Any] = self.model_dump(exclude_unset=True, exclude={"answers", "deal_breakers"})
        given |= {ANSWER + key: answer for key, answer in self.answers.items()}
        for purpose in self.deal_breakers.model_fields_set:
            rules = getattr(self.deal_breakers, purpose) or Rules()
            given |= {f"{purpose}_{rule}": value for rule, value in rules}
        return {key: cells.text(value) for key, value in given.items()}


class ProfileUpdate(Profile):
    """What was read can be sent back: these three may be given, but not changed."""

    id: str = ""
    suspended: bool = False
    withheld: Texts = []


class PersonRecord(Profile):
    model_config = ConfigDict(json_schema_extra={"examples": [{"id": "ann", "name": "Ann"}]})

    id: Id


class FriendshipKey(Record):
    person: Id
    friend: Id


class FriendshipRecord(FriendshipKey):
    weight: float | None = Field(
        default=None, gt=0, le=MAX_WEIGHT, description="Closeness; 1 for a new friendship."
    )
    since: Moment | None = None


class ReactionKey(Record):
    person: Id
    target: Id
    purpose: PurposeName = "friends"


class ReactionRecord(ReactionKey):
    reaction: Literal["like", "pass"]
    at: Moment | None = None


class BlockRecord(Record):
    person: Id
    blocked: Id
