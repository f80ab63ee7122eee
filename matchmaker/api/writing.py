"""Changes from another app. Additions go through the importer, and deletions through the members' actions."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from ninja.errors import HttpError

from matchmaker.api.errors import InvalidError
from matchmaker.api.lookup import find_person
from matchmaker.api.records import BlockRecord, FriendshipKey, ReactionKey, Record
from matchmaker.connect.actions import undo
from matchmaker.connect.models import Reaction
from matchmaker.people.actions import delete_person, unfriend
from matchmaker.people.models import Friendship, Question
from matchmaker.safety.actions import unblock
from matchmaker.safety.models import Block
from matchmaker.transfer.fields import ANSWER, ENDS
from matchmaker.transfer.loading import load
from matchmaker.transfer.options import Options
from matchmaker.transfer.report import Remark, Report, quoted
from matchmaker.transfer.sheets import Sheet

Key = str | FriendshipKey | ReactionKey | BlockRecord  # a person's id, or what names a link


def put_many(records: Mapping[str, Sequence[Record]], *, name_rows: bool = True) -> Report:
    rows = {kind: [record.as_row() for record in some] for kind, some in records.items() if some}
    _check_questions(rows.get("people", []), name_rows)
    sheets = {kind: Sheet.of_records(kind, some) for kind, some in rows.items()}
    report = load(sheets, Options(live=True), Report(), write=True)
    if not report.ok:
        raise InvalidError(*((field_of(problem, name_rows), problem.message) for problem in report.problems))
    return report


def put_one(kind: str, record: Record) -> str:
    """Returns "added", "changed" or "unchanged"."""
    counts = put_many({kind: [record]}, name_rows=False).counts[kind]
    if counts["self_links"]:
        raise InvalidError((ENDS[kind][1], "This must be somebody else."))
    if counts["departed"]:
        raise HttpError(409, "This person deleted their account, and cannot be brought back.")
    if counts["kept"] and kind != "people":
        raise HttpError(409, "A member has decided otherwise: they blocked, ended or rated this friendship.")
    return next(result for result in ("added", "changed", "unchanged") if counts[result])


@transaction.atomic
def change_many(
    deletions: Mapping[str, Sequence[Key]], records: Mapping[str, Sequence[Record]]
) -> tuple[dict[str, int], Report]:
    """Delete, then put: everything, or nothing."""
    return {kind: sum(map(delete, keys)) for kind, keys in deletions.items() if keys}, put_many(records)


def delete(key: Key) -> bool:
    """Whether there was anything to delete."""
    if isinstance(key, str):
        if person := find_person(key):
            delete_person(person, by_member=False)
        return person is not None
    one, other = (find_person(end) for name, end in key if name != "purpose")
    if one is None or other is None:
        return False
    match key:
        case FriendshipKey() if Friendship.objects.filter(**Friendship.of(one, other)).exists():
            unfriend(one, other, by_member=False)
        case ReactionKey() if Reaction.objects.filter(person=one, target=other, purpose=key.purpose).exists():
            undo(one, other, key.purpose)
        case BlockRecord() if Block.objects.filter(person=one, target=other).exists():
            unblock(one, other)
        case _:
            return False
    return True


def field_of(remark: Remark, name_rows: bool = True) -> str:
    """A cell's place, in the terms of the request."""
    purpose, _, rule = remark.column.partition("_")
    field = f"deal_breakers.{purpose}.{rule}" if purpose in ("friends", "dates") else remark.column
    field = field.replace(ANSWER, "answers.", 1)
    if not name_rows:
        return field
    return f"{remark.file}[{'' if remark.row is None else remark.row}].{field}"


def _check_questions(people: Sequence[Mapping[str, str]], name_rows: bool) -> None:
    """A file's new column becomes a question because the organiser said so. A mistyped key must not."""
    known = {ANSWER + key for key in Question.objects.values_list("key", flat=True)}
    for number, row in enumerate(people):
        for key in row:
            if key.startswith(ANSWER) and key not in known:
                message = f"The community has no question with the key {quoted(key.removeprefix(ANSWER))}."
                message += " The console lists the keys under Settings."
                raise InvalidError(
                    (field_of(Remark("people", number, "answers", message), name_rows), message)
                )
