"""Importing files. The package's docstring shows how."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from django.utils.text import slugify

from matchmaker.people.models import Question
from matchmaker.transfer import fields
from matchmaker.transfer.limits import MAX_QUESTIONS
from matchmaker.transfer.loading import Progress, load, quietly
from matchmaker.transfer.options import Options
from matchmaker.transfer.reading import open_tables
from matchmaker.transfer.reading.table import Table
from matchmaker.transfer.report import Remark, Report, UnreadableError, quoted
from matchmaker.transfer.sheets import Sheet

__all__ = ["Options", "Source", "UnreadableError", "apply", "inspect", "preview"]

SAMPLE_ROWS = 3


@dataclass(frozen=True)
class Source:
    path: Path
    name: str = ""
    mapping: Mapping[str, str] = field(default_factory=dict)  # from header to field

    def __str__(self) -> str:
        return self.name or self.path.name


def inspect(source: Source, kind: str = "people", encoding: str = "") -> dict[str, Any]:
    with open_tables(source.path, str(source), kind, encoding) as (table, *_):
        rows = [cells for _, cells in islice(table.rows, SAMPLE_ROWS)]
    return {
        "kind": table.kind,
        "headers": table.headers,
        "mapping": dict.fromkeys(table.headers, "") | _guess(table),
        "samples": {header: [row[at][:100] for row in rows] for at, header in enumerate(table.headers)},
        "choices": [list(choice) for choice in _choices(table.kind).items()],
    }


def preview(sources: Mapping[str, Source], options: Options, progress: Progress = quietly) -> Report:
    return _import(sources, options, progress, write=False)


def apply(sources: Mapping[str, Source], options: Options, progress: Progress = quietly) -> Report:
    return _import(sources, options, progress, write=True)


def _import(sources: Mapping[str, Source], options: Options, progress: Progress, *, write: bool) -> Report:
    report, sheets = Report(), dict[str, Sheet]()
    for done, (kind, source) in enumerate(sources.items()):
        progress(f"Reading the {kind}", 0.3 * done / len(sources))
        name = str(source)
        try:
            with open_tables(source.path, name, kind, options.encoding) as tables:
                for table in tables:
                    name, is_first = table.name, table is tables[0]
                    if table.kind != kind and table.kind in sources:
                        if is_first:
                            raise UnreadableError(
                                f"This file holds {table.kind}, where {kind} were expected."
                            )
                        continue  # a file of their own was given
                    sheets[table.kind] = _sheet(table, source.mapping if is_first else {}, report)
        except UnreadableError as error:
            report.refuse(Remark(name, error.row, "", str(error)))
    return load(sheets, options, report, progress, write=write) if report.ok else report


def _sheet(table: Table, chosen: Mapping[str, str], report: Report) -> Sheet:
    mapping = report.mapped[table.name] = _mapping(table, chosen)
    if unmapped := [header for header in table.headers if header not in mapping]:
        report.unmapped[table.name] = unmapped
    places = {key: (table.headers.index(header), header) for header, key in mapping.items()}
    sheet = Sheet.of(table.name, table.rows, places, from_spreadsheet=table.from_spreadsheet)
    for note in table.notes:
        report.note(Remark(table.name, None, "", note))
    return sheet


def _mapping(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The guess, overruled by what the organiser chose."""
    guessed = _guess(table)
    allowed = {*_choices(table.kind), *guessed.values()}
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
        raise UnreadableError(f"No column gives the {' and the '.join(lacking)}. The columns are: {found}.")
    if table.kind == "friendships" and "reaction" in map(fields.plain, table.headers):
        raise UnreadableError("This file holds reactions, where friendships were expected.")
    return mapping


def _guess(table: Table) -> dict[str, str]:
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
    key = stem = slugify(header, allow_unicode=True)[:55].rstrip("-") or "question"
    number = 1
    while key in questions or fields.ANSWER + key in taken:
        number += 1
        key = f"{stem}-{number}"
    return fields.ANSWER + key


def _choices(kind: str) -> dict[str, str]:
    choices = {"": "Leave out"} | {key: key.replace("_", " ").capitalize() for key in fields.SPELLINGS[kind]}
    if kind == "people":
        choices[fields.QUESTION] = "A new question, shown to members"
        choices |= {fields.ANSWER + q.key: f"Question: {q.text}" for q in Question.objects.all()}
    return choices
