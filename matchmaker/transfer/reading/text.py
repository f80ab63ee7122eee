"""CSV, TSV and edge lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from bs4 import UnicodeDammit

from matchmaker.transfer.limits import MAX_ROW_LENGTH, MEGABYTE
from matchmaker.transfer.reading.table import (
    OPENING_ROWS,
    Row,
    Table,
    best_header,
    find_table,
    is_comment,
    likely_kind,
)
from matchmaker.transfer.report import UnreadableError

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|", SPACES)  # the first of those that fit equally well is taken
ENCODING_SAMPLE_BYTES = 16 * MEGABYTE
# networkx ends an edge with its attributes, as in: 1 2 {'weight': 3}
_ATTRIBUTES = re.compile(r"\{(?:.{0,999}?'weight': ([^,}]+))?.*")


def read_text(name: str, kind: str, stream: IO[bytes], encoding: str) -> Table:
    chosen = encoding or _encoding_of(stream)
    try:
        lines = _Lines(io.TextIOWrapper(stream, chosen, newline=""))
    except LookupError:
        raise UnreadableError(f"{encoding!r} is not an encoding. Try a name such as cp1251.") from None
    opening = lines.opening()
    fits = {separator: _fit(opening, separator, kind) for separator in SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    if not fits[separator][0] and any("\0" in line for line in opening):
        raise UnreadableError("This is not a CSV, TSV, xlsx, GraphML or GEXF file.")
    table = find_table(name, kind, lines.rows(opening, separator))
    if not encoding and not chosen.startswith("utf"):
        table.notes.append(f"This is not Unicode, and was read as {chosen}. If it is not, give its encoding.")
    return table


def _encoding_of(stream: IO[bytes]) -> str:
    sample = stream.read(ENCODING_SAMPLE_BYTES) + stream.readline(MAX_ROW_LENGTH)
    stream.seek(0)
    sample += b"\0" * (4 - len(sample) % 4)  # a line's end may have split a wide character
    return UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"]).original_encoding or "utf-8"


def _fit(opening: list[str], separator: str, kind: str) -> tuple[int, float]:
    """How many known headers a separator brings out or, with none, what share of the rows it divides."""
    try:
        rows = [row for row in _split(opening, separator, strict=False) if any(map(str.strip, row))]
    except csv.Error:
        return 0, 0
    if not rows:
        return 0, 1  # nothing but separators
    found = likely_kind(rows, kind)
    if separator == SPACES and found == "people" and best_header(rows, found)[1]:
        return 0, 0  # words of a title or of a question
    body = [row for row in rows if not is_comment(row)]
    share = sum(len(row) > 1 for row in body) / max(len(body), 1)
    if (score := best_header(rows, found)[1]) and (share or found == "people"):
        return score, 0
    return 0, share / 2 if separator == SPACES else share


def _split(lines: Iterable[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    if separator != SPACES:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    return map(_words, lines)


def _words(line: str) -> list[str]:
    if is_comment([line]):
        return ["#"]
    line = line.partition(" #")[0]
    return (_ATTRIBUTES.sub(r"\1", line) if line.count("{") == 1 else line).split()


class _Lines:
    """A file's lines, none of which is read further than the longest row."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream, self._number, self._room = stream, 0, MAX_ROW_LENGTH

    def __iter__(self) -> Iterator[str]:
        try:
            while line := self._stream.readline(self._room + 1):
                self._room -= len(line)
                if self._room < 0:
                    message = f"A row is longer than {MAX_ROW_LENGTH:,} characters. Is a quote left open?"
                    raise UnreadableError(message, self._number + 1)
                yield line
        except UnicodeError:
            message = "The text is not in the encoding expected. Save it as UTF-8, or give its encoding."
            raise UnreadableError(message) from None

    def opening(self) -> list[str]:
        lines: list[str] = []
        for line in islice(self, 4 * OPENING_ROWS):
            lines.append(line if lines else line.removeprefix("\ufeff"))
            self._room = MAX_ROW_LENGTH
        return lines

    def rows(self, opening: list[str], separator: str) -> Iterator[Row]:
        try:
            for cells in _split(chain(opening, self), separator, strict=True):
                self._number, self._room = self._number + 1, MAX_ROW_LENGTH
                yield self._number, cells
        except csv.Error:
            message = 'A double quote is left open, or has text after it. Inside quotes, write " as "".'
            raise UnreadableError(message, self._number + 1) from None
