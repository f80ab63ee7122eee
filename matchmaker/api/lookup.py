"""People by the organiser's ids."""

from unicodedata import normalize

from ninja.errors import HttpError

from matchmaker.people.models import Person

_BY_ID = "SELECT * FROM people_person WHERE external_id = %s"


def find_person(external_id: str) -> Person | None:
    if "\0" in external_id:  # PostgreSQL refuses even to look for one
        return None
    # Every match request asks, and building the query would cost more than running it.
    found = Person.objects.raw(_BY_ID, [normalize("NFC", external_id.strip())])
    return next(iter(found), None)


def visible_person(external_id: str) -> Person:
    """Hidden, paused, suspended and missing people all give the same answer."""
    person = find_person(external_id)
    if person is None or not person.visible:
        raise HttpError(404, "No visible person has this id.")
    return person
