"""A table in memory. A column keeps each different text once, so each is also parsed only once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, Self

import numpy as np

from matchmaker.transfer import spreadsheets, values
from matchmaker.transfer.report import MAX_LISTED, Remark, Report, quoted

ROWS_AT_ONCE = 500


class _Absent:
    """A value that was not given, as opposed to an empty one: what is stored stays."""


ABSENT: Any = _Absent()


@dataclass
class Column:
    header: str
    texts: list[str | None]  # None where a record of the API leaves the field out
    codes: np.ndarray  # for each row, its place in `texts`
    parsed: np.ndarray | None = None


@dataclass
class Sheet:
    name: str
    rows: np.ndarray  # their numbers in the file
    columns: dict[str, Column]  # by field
    from_spreadsheet: bool = False
    report: Report = field(default_factory=Report)

    @classmethod
    def of(
        cls,
        name: str,
        rows: Iterable[tuple[int, Sequence[str | None]]],
        places: Mapping[str, tuple[int, str]],
        *,
        from_spreadsheet: bool = False,
    ) -> Self:
        """`places` has each field's position in a row, and its header."""
        remaining, numbers = iter(rows), array("i")
        seen: dict[str, dict] = {key: defaultdict(count().__next__) for key in places}
        codes = {key: array("i") for key in places}
        while some := list(islice(remaining, ROWS_AT_ONCE)):
            some_numbers, cells = zip(*some, strict=True)
            numbers.extend(some_numbers)
            by_position = list(zip(*cells, strict=True))
            for key, (position, _) in places.items():
                codes[key].extend(map(seen[key].__getitem__, by_position[position]))
        restore = spreadsheets.restore if from_spreadsheet else str
        columns = {
            key: Column(
                header, [text and restore(text.strip()) for text in seen.pop(key)], np.asarray(codes[key])
            )
            for key, (_, header) in places.items()
        }
        return cls(name, np.asarray(numbers), columns, from_spreadsheet)

    @classmethod
    def of_records(cls, name: str, records: Sequence[Mapping[str, str]]) -> Self:
        fields = list(dict.fromkeys(key for record in records for key in record))
        rows = ((number, [record.get(key) for key in fields]) for number, record in enumerate(records))
        return cls.of(name, rows, {key: (position, key) for position, key in enumerate(fields)})

    def __len__(self) -> int:
        return len(self.rows)

    def texts(self, key: str) -> list[str]:
        return [text for text in self.columns[key].texts if text] if key in self.columns else []

    def parse(
        self, key: str, parser: Callable[[str], Any], dtype: Any = object, absent: Any = ABSENT
    ) -> np.ndarray:
        """A value for each row. A cell that cannot be read is reported, and counts as absent."""
        if key not in self.columns:
            return np.full(len(self), absent, dtype)
        return self.parse_texts(key, parser, dtype, absent)[self.columns[key].codes]

    def parse_texts(self, key: str, parser: Callable[[str], Any], dtype: Any, absent: Any) -> np.ndarray:
        """A value for each of a column's different texts. Only the first call does the work."""
        column, faults = self.columns[key], {}

        def attempt(code: int, text: str | None) -> Any:
            try:
                return absent if text is None else parser(text)
            except ValueError as error:
                faults[code] = f"{quoted(text) if text else 'An empty cell'} {error}"
                return absent

        if column.parsed is None:
            column.parsed = np.fromiter(map(attempt, count(), column.texts), dtype, len(column.texts))
            self.refuse_texts(key, faults)
        return column.parsed

    def read_id(self, text: str) -> str:
        return values.identifier(spreadsheets.restore_id(text) if self.from_spreadsheet else text)

    def remark(self, index: int | None, key: str, message: str) -> Remark:
        header = self.columns[key].header if key in self.columns else key
        return Remark(self.name, None if index is None else int(self.rows[index]), header, message)

    def refuse(self, index: int | None, key: str, message: str) -> None:
        self.report.refuse(self.remark(index, key, message))

    def refuse_texts(self, key: str, messages: Mapping[int, str]) -> None:
        """Report every row that holds one of these texts, which are given by their codes."""
        codes = self.columns[key].codes
        indexes = np.flatnonzero(np.isin(codes, list(messages)))
        for index in indexes[:MAX_LISTED]:
            self.refuse(index, key, messages[codes[index]])
        self.report.problem_count += len(indexes[MAX_LISTED:])
