"""Fetching people for the requests that must be quickest."""

from collections.abc import Collection, Iterable

from matchmaker.people.models import Person

ALWAYS_READ = ("id", "external_id", "public_id", "revision", "status", "suspended", "name")


def people_by(column: str, values: Collection, fields: Iterable[str] = ()) -> list[Person]:
    """Like `filter(column__in=values).only(...)`, whose SQL costs more to build than to run."""
    if not values:
        return []
    columns, marks = ", ".join([*ALWAYS_READ, *fields]), ", ".join(["%s"] * len(values))
    query = f"SELECT {columns} FROM people_person WHERE {column} IN ({marks})"
    return list(Person.objects.raw(query, list(values)))
