"""People by the organiser's ids."""

from unicodedata import normalize

from ninja.errors import HttpError

from matchmaker.people.models import Person


def find_person(external_id: str) -> Person | None:
    if "\0" in external_id:  # PostgreSQL refuses even to look for one
        return None
    try:
        return Person.objects.get(external_id=normalize("NFC", external_id.strip()))
    except Person.DoesNotExist:
        return None


def visible_person(external_id: str) -> Person:
    """Hidden, paused, suspended and missing people all give the same answer."""
    person = find_person(external_id)
    if person is None or not person.visible:
        raise HttpError(404, "No visible person has this id.")
    return person
