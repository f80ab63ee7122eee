"""Many changes in one request."""

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from matchmaker.api import records, writing
from matchmaker.api.errors import Problem, failures

MAX_RECORDS = 5000  # of each kind
MAX_DELETIONS = 500  # of each kind

router = Router(tags=["In bulk"])


class Deletions(records.Record):
    people: list[records.Id] = Field(default=[], max_length=MAX_DELETIONS)
    friendships: list[records.FriendshipKey] = Field(default=[], max_length=MAX_DELETIONS)
    reactions: list[records.ReactionKey] = Field(default=[], max_length=MAX_DELETIONS)
    blocks: list[records.BlockRecord] = Field(default=[], max_length=MAX_DELETIONS)


class Batch(records.Record):
    people: list[records.PersonRecord] = Field(default=[], max_length=MAX_RECORDS)
    friendships: list[records.FriendshipRecord] = Field(default=[], max_length=MAX_RECORDS)
    reactions: list[records.ReactionRecord] = Field(default=[], max_length=MAX_RECORDS)
    blocks: list[records.BlockRecord] = Field(default=[], max_length=MAX_RECORDS)
    delete: Deletions = Deletions()


class Counts(BaseModel):
    added: int
    changed: int
    unchanged: int
    repeated: int = Field(description="Listed more than once.")
    self_links: int = Field(description="Skipped, as both ids are one person's.")
    kept: int = Field(description="Wholly or partly left as a member set it.")
    departed: int = Field(description="Skipped, as somebody deleted their account.")


class BatchOutcome(BaseModel):
    counts: dict[str, Counts] = Field(description="For each kind that was sent.")
    deleted: dict[str, int]
    notes: list[Problem] = Field(description="No obstacle, but worth a look: an unknown city, for one.")


@router.post("/batch", response={200: BatchOutcome, **failures(403, 413)})
def change_in_bulk(request: HttpRequest, batch: Batch) -> dict[str, object]:
    """Delete, then add and update: everything, or nothing. Sending a batch again gives the same community."""
    puts = dict(batch)
    deleted, report = writing.change_many(dict(puts.pop("delete")), puts)
    notes = [Problem(field=writing.field_of(note), message=note.message) for note in report.notes]
    return {"counts": report.counts, "deleted": deleted, "notes": notes}
