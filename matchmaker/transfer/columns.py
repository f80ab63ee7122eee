"""Which field each of a table's columns holds."""

from collections.abc import Collection, Mapping
from itertools import chain, count

from django.utils.text import slugify

from matchmaker.people.models import Question
from matchmaker.transfer import fields
from matchmaker.transfer.limits import MAX_QUESTIONS
from matchmaker.transfer.reading.table import Table
from matchmaker.transfer.report import UnreadableError, quoted

KEY_LENGTH = 55  # leaves room for a number


def mapping_of(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The guess, overruled by what the organiser chose."""
    guessed = guess(table)
    allowed = {*choices_for(table.kind), *guessed.values()}
    for header, key in chosen.items():
        if header not in table.headers:
            raise UnreadableError(f"There is no column {quoted(header)}.")
        if key not in allowed:
            raise UnreadableError(f"{quoted(key)} is not a field of {table.kind}.")
    mapping = {header: key for header, key in guessed.items() if key not in chosen.values()} | dict(chosen)
    mapping = {header: mapping[header] for header in table.headers if mapping.get(header)}
    owners: dict[str, str] = {}
    for header, key in mapping.items():
        if key == fields.QUESTION:
            mapping[header] = key = _question_field(header, {*mapping.values()})
        if owners.setdefault(key, header) != header:
            raise UnreadableError(f"Both {quoted(owners[key])} and {quoted(header)} are given as {key}.")
        if f"{header} (2)" in table.headers and header not in chosen:
            raise UnreadableError(f"Two columns are called {quoted(header)}. Rename or remove one.")
    if sum(key.startswith(fields.ANSWER) for key in owners) > MAX_QUESTIONS:
        raise UnreadableError(f"A table answers at most {MAX_QUESTIONS} questions.")
    if lacking := fields.missing(list(owners), table.kind):
        found = ", ".join(map(quoted, table.headers[:20]))
        raise UnreadableError(
            f"No column gives the {' and the '.join(lacking)}. Say which does, or add one. "
            f"The columns are: {found}."
        )
    if table.kind == "friendships" and "reaction" in map(fields.plain, table.headers):
        raise UnreadableError("This file holds reactions, where friendships were expected.")
    return mapping


def guess(table: Table) -> dict[str, str]:
    guessed = fields.guess(table.headers, table.kind)
    if table.kind == "people":
        for key, text in Question.objects.values_list("key", "text"):
            asking = (h for h in table.headers if h not in guessed and _asks(h, key, text))
            if fields.ANSWER + key not in guessed.values() and (header := next(asking, None)):
                guessed[header] = fields.ANSWER + key
    return guessed


def _asks(header: str, key: str, text: str) -> bool:
    return header[:300] == text or "" != fields.plain(header) in (fields.plain(key), fields.plain(text))


def _question_field(header: str, taken: set[str]) -> str:
    """The field of the question that a header asks, under a new key if it is a new question."""
    questions = dict(Question.objects.values_list("key", "text"))
    for key, text in questions.items():
        if _asks(header, key, text):
            return fields.ANSWER + key
    added = (key.removeprefix(fields.ANSWER) for key in taken if key.startswith(fields.ANSWER))
    return fields.ANSWER + new_question_key(header, {*questions, *added})


def new_question_key(text: str, taken: Collection[str]) -> str:
    stem = slugify(text, allow_unicode=True)[:KEY_LENGTH].rstrip("-") or "question"
    return next(key for key in chain([stem], (f"{stem}-{n}" for n in count(2))) if key not in taken)


def choices_for(kind: str) -> dict[str, str]:
    choices = {"": "Leave out"} | {key: key.replace("_", " ").capitalize() for key in fields.SPELLINGS[kind]}
    if kind == "people":
        choices[fields.QUESTION] = "A new question, shown to members"
        choices |= {fields.ANSWER + q.key: f"Question: {q.text}" for q in Question.objects.all()}
    return choices
