"""Everybody's best matches as a CSV file."""

from collections.abc import Callable, Iterator
from typing import IO

from matchmaker.matching.exporting import COLUMNS, matches_of, visible_people
from matchmaker.matching.lists import Search
from matchmaker.people.models import Person
from matchmaker.transfer.spreadsheets import write_csv


def export_matches(
    file: IO[str], search: Search, top: int, progress: Callable[[int, int], None], *, with_names: bool = False
) -> int:
    """Returns the number of people. `progress` gets how many are done, and of how many."""
    ids = visible_people()
    names = dict(Person.objects.values_list("pk", "name")) if with_names else {}

    def rows() -> Iterator[tuple]:
        for done, (pk, matches) in enumerate(matches_of(list(ids), search, top), 1):
            known = (match for match in matches if match[0] in ids)  # somebody may have just joined
            for rank, (match, score, distance) in enumerate(known, 1):
                row = ids[pk], ids[match], rank, round(score, 6), round(distance, 6)
                yield (*row, names.get(pk), names.get(match)) if with_names else row
            progress(done, len(ids))

    write_csv(file, (*COLUMNS, "person_name", "match_name") if with_names else COLUMNS, rows())
    return len(ids)
