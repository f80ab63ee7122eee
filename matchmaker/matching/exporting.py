"""Everybody's matches as rows for a file."""

from collections.abc import Iterator

from matchmaker.matching.lists import Search, rank
from matchmaker.matching.serving import serving
from matchmaker.people.models import Person

COLUMNS = ("person", "match", "rank", "score", "distance")

Matches = list[tuple[int, float, float]]  # the match's primary key, the score, the distance


def visible_people() -> dict[int, str]:
    """The organiser's id of each person who can have matches, by primary key."""
    people = Person.objects.filter(status=Person.Status.ACTIVE, suspended=False)
    return dict(people.order_by("pk").values_list("pk", "external_id"))


def matches_of(pks: list[int], search: Search, top: int) -> Iterator[tuple[int, Matches]]:
    """The best matches of many people, without the reasons. They are as fresh as the start of the call."""
    with serving() as live:
        while live.behind:
            live.catch_up(live.revision)
        for pk, row in zip(pks, live.directory.rows(pks).tolist(), strict=True):
            ranking = rank(live, row, search, top)
            matches = live.directory.tables["pk"][ranking.rows].tolist()
            yield pk, list(zip(matches, ranking.scores.tolist(), ranking.distances.tolist(), strict=True))
