"""CSV, TSV and edge lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from matchmaker.transfer.limits import MAX_COLUMNS, MAX_ROW_LENGTH
from matchmaker.transfer.reading.table import (
    OPENING_ROWS,
    Row,
    Table,
    best_header,
    find_table,
    is_comment,
    likely_kind,
)
from matchmaker.transfer.report import UnreadableError, quoted

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|", SPACES)  # the first of those that fit equally well is taken
ENCODING_ADVICE = (
    'Save the file as "CSV UTF-8" or xlsx, or give its encoding: '
    "cp1252 for Western European Windows, for example, or utf-16 for Excel's Unicode text."
)
# networkx ends an edge with its attributes, as in: 1 2 {'weight': 3}
_ATTRIBUTES = re.compile(r"\{(?:.{0,999}?'weight': ([^,}]+))?.*")


def read_text(name: str, kind: str, stream: IO[bytes], encoding: str) -> Table:
    try:
        lines = _Lines(io.TextIOWrapper(stream, encoding or "utf-8", newline=""))
    except LookupError:
        raise UnreadableError(f"{encoding!r} is not an encoding. Try a name such as cp1251.") from None
    opening = lines.opening()
    if opening and opening[0].count("\0") > 1:  # a picture, or wide characters that passed for narrow ones
        raise UnreadableError(f"This is not a CSV, xlsx or graph file. If it is text: {ENCODING_ADVICE}")
    fits = {separator: _fit(opening, separator, kind) for separator in SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    return find_table(name, kind, lines.rows(opening, separator))


def _fit(opening: list[str], separator: str, kind: str) -> tuple[int, float]:
    """How many known headers a separator brings out or, with none, what share of the rows it divides."""
    try:
        rows = [
            row[:MAX_COLUMNS] for row in _split(opening, separator, strict=False) if any(map(str.strip, row))
        ]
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


def _near(error: UnicodeError) -> str:
    """Text is decoded a block at a time, so the row is not known."""
    if not isinstance(error, UnicodeDecodeError) or not error.start:
        return ""
    around = error.object[max(error.start - 15, 0) : error.end + 15]
    return f", near {quoted(around.decode(error.encoding, 'replace'))}"


class _Lines:
    """A file's lines, none of which is read further than the longest row."""

    def __init__(self, stream: io.TextIOWrapper) -> None:
        self._stream, self._number, self._room = stream, 0, MAX_ROW_LENGTH

    def __iter__(self) -> Iterator[str]:
        try:
            while line := self._stream.readline(self._room + 1):
                self._room -= len(line)
                if self._room < 0:
                    message = f"A row is longer than {MAX_ROW_LENGTH:,} characters. Is a quote left open?"
                    raise UnreadableError(message, self._number + 1)
                yield line
        except UnicodeError as error:
            message = f"This is not {self._stream.encoding.upper()} text{_near(error)}. {ENCODING_ADVICE}"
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
