"""Finding the table in a file's rows: its header, or that it is an edge list without one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice

from matchmaker.people.text import tidy
from matchmaker.transfer import fields
from matchmaker.transfer.limits import MAX_COLUMNS, MAX_EMPTY_ROWS, MAX_ROWS
from matchmaker.transfer.report import UnreadableError, quoted
from matchmaker.transfer.spreadsheets import restore

Row = tuple[int, list[str]]  # its number, and its cells

OPENING_ROWS = 50  # among which the header is looked for
EDGE_LIST_SUFFIXES = (".txt", ".edges", ".edgelist")
TOTALS = ("total", "totals", "grandtotal", "sum")
_NUMERIC = re.compile(r"[-+.,\deE]*\d")
_DATE = re.compile(r"\d{9,10}|\d+[-/]\d+[-/]\d+.*")


@dataclass
class Table:
    name: str
    kind: str
    headers: list[str]
    rows: Iterator[Row]  # each as long as `headers`
    from_spreadsheet: bool = True
    notes: list[str] = field(default_factory=list)  # complete once the rows have been read


def find_table(name: str, kind: str, rows: Iterator[Row]) -> Table:
    """Where people were expected but the rows are friendships, the table's kind says so."""
    filled = _filled(rows)
    opening = list(islice(filled, OPENING_ROWS))
    if not opening:
        raise UnreadableError("The file is empty.")
    cells = [row[1] for row in opening]
    kind = likely_kind(cells, kind)
    at, score = best_header(cells, kind)
    if not score and kind in ("people", "friendships") and (headers := _edge_list(name, kind, cells)):
        body = (row for row in chain(opening, filled) if not is_comment(row[1]))
        return Table(name, "friendships", headers, _fitted(body, headers, "friendships"))
    headers = _headers(cells[at], opening[at][0])
    body = (row for row in chain(opening[at + 1 :], filled) if row[1] != cells[at])  # pasted in again
    notes: list[str] = []
    return Table(name, kind, headers, _fitted(_without_footer(body, notes), headers, kind), notes=notes)


def likely_kind(rows: Sequence[list[str]], expected: str) -> str:
    """Gephi's edge table has an Id and a Label too, but people have no Source and Target."""
    at, score = best_header(rows, "friendships")
    if expected != "people" or not score:
        return expected
    person = next(header for header, key in fields.guess(rows[at], "friendships").items() if key == "person")
    are_edges = (
        fields.plain(person) not in ("id", "email", "name", "fullname")
        and score >= best_header(rows, "people")[1]
    )
    return "friendships" if are_edges else "people"


def best_header(rows: Sequence[list[str]], kind: str) -> tuple[int, int]:
    """The header's place, and how many fields it names. With none, it is the first row that is no title."""
    widths = [sum(bool(cell.strip()) for cell in row[:MAX_COLUMNS]) for row in rows]
    first_wide = next((at for at, width in enumerate(widths) if 2 * width > max(widths)), 0)
    best = first_wide, 0
    for at, row in enumerate(rows):
        found = list(fields.guess(row[:MAX_COLUMNS], kind).values())
        if fields.missing(found, kind):
            continue
        # One known word further down is more likely somebody's answer, and "a b" is more likely an edge.
        is_answer = len(found) == 1 and at > first_wide and widths[at] <= widths[first_wide]
        is_edge = (
            kind != "people"
            and all(len(cell) == 1 for cell in row[:2])
            and (at > first_wide or _recurs(row, rows))
        )
        if len(found) > best[1] and not is_answer and not is_edge:
            best = at, len(found)
    return best


def is_comment(cells: list[str]) -> bool:
    return bool(cells) and cells[0].lstrip().startswith(("#", "%"))


def cell_text(value: object) -> str:
    """A typed cell of a workbook or a graph. A spreadsheet's 17.0 is 17."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value).upper()
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else str(value)


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    empty = 0
    for row in rows:
        if any(map(str.strip, row[1])):
            yield row
        elif (empty := empty + 1) > MAX_EMPTY_ROWS:
            raise UnreadableError(f"A table has at most {MAX_EMPTY_ROWS:,} empty rows.", row[0])


def _recurs(row: list[str], rows: Sequence[list[str]]) -> bool:
    return any(set(row[:2]) & set(other[:2]) for other in rows if other is not row)


def _edge_list(name: str, expected: str, rows: Sequence[list[str]]) -> list[str] | None:
    """Headers for rows that look like an edge list: two ids, and perhaps a weight and a date."""
    edges = [_trimmed([cell.strip() for cell in row]) for row in rows if not is_comment(row)]
    if not edges or len(edges[0]) < 2 or max(map(len, edges)) > 4:
        return None
    first, second = edges[0], edges[min(1, len(edges) - 1)]
    is_heading = any(
        (_NUMERIC.fullmatch(below) and not _NUMERIC.fullmatch(above))
        or (at < 2 and any(mark in below and mark not in above for mark in "@ "))  # addresses, or full names
        for at, (above, below) in enumerate(zip(first, second, strict=False))
    )
    if (is_heading and not _recurs(first, edges)) or any(cell.endswith("?") for cell in first):
        return None
    if any(cell and not (_NUMERIC.fullmatch(cell) or _DATE.fullmatch(cell)) for cell in first[2:]):
        return None
    # Two columns of words could as well be people under headers that we do not know.
    if expected == "people" and not (
        len(edges) < len(rows)
        or name.lower().endswith(EDGE_LIST_SUFFIXES)
        or all(map(_NUMERIC.fullmatch, first[:2]))
        or {edge[0] for edge in edges} & {edge[1] for edge in edges if len(edge) > 1}
    ):
        return None
    thirds = [edge[2] for edge in edges if len(edge) > 2]
    dated = thirds and all(map(_DATE.fullmatch, thirds))
    return ["person", "friend", *(("since", "weight") if dated else ("weight", "since"))]


def _headers(cells: list[str], number: int) -> list[str]:
    cells = _trimmed(cells)
    if len(cells) > MAX_COLUMNS:
        raise UnreadableError(f"A table has at most {MAX_COLUMNS} columns.", number)
    headers, seen = [], Counter[str]()
    for position, cell in enumerate(cells, 1):
        header = tidy(restore(cell).replace("\0", "")) or f"Column {position}"
        seen[header] += 1
        headers.append(header if seen[header] == 1 else f"{header} ({seen[header]})")
    return headers


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _without_footer(rows: Iterator[Row], notes: list[str]) -> Iterator[Row]:
    """A last row of totals, or a lone remark below full rows, is nobody."""
    above, last = None, next(rows, None)
    if last is None:
        return
    for row in rows:
        yield last
        above, last = last, row
    first, *rest = filter(None, map(str.strip, last[1]))
    is_total = fields.plain(first) in TOTALS and all(map(_NUMERIC.fullmatch, rest))
    is_remark = (
        above is not None
        and not rest
        and len(_trimmed(above[1])) > 1
        and (not fields.plain(first) or (" " in first and " " not in above[1][0].strip()))
    )
    if is_total or is_remark:
        notes.append(f"Row {last[0]}, {quoted(first)}, was taken for a footer and left out.")
    else:
        yield last


def _fitted(rows: Iterator[Row], headers: list[str], kind: str) -> Iterator[Row]:
    width, most = len(headers), MAX_ROWS[kind]
    for count, (number, cells) in enumerate(rows):
        if count == most:
            raise UnreadableError(f"A table of {kind} has at most {most:,} rows.", number)
        if len(cells) != width:
            cells = _trimmed(cells)
            if cells[0].startswith("# ") or (kind != "people" and len(cells) == 1 and is_comment(cells)):
                continue
            if len(cells) > width:
                raise UnreadableError(
                    f"This row has {len(cells)} cells, but the table has {width} columns. "
                    "Name every column, and put text that holds the separator in double quotes.",
                    number,
                )
            cells += [""] * (width - len(cells))
        yield number, cells
