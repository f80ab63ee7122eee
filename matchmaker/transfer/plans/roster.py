"""Everybody whom an import names. Each has a number, since new people have no primary key yet."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from django.db.models.functions import Lower

from matchmaker.people.actions import departure_digester
from matchmaker.people.models import Departure, Person
from matchmaker.transfer.bulk import select

UNKNOWN, DEPARTED = -1, -2  # in place of a number
NEW = 0  # in place of a primary key


class Roster:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}  # by the organiser's id
        self.pks: list[int] = []  # by number
        self._emails: dict[str, str | None] = {}  # the sheet's ids by address; None if two people share it

    def add(self, external_id: str, pk: int = NEW) -> int:
        number = self.numbers[external_id] = len(self.pks)
        self.pks.append(pk)
        return number

    def learn_email(self, email: str, external_id: str) -> None:
        self._emails[email.lower()] = None if email.lower() in self._emails else external_id

    def pks_of(self, numbers: np.ndarray) -> np.ndarray:
        return np.array(self.pks, np.int64)[numbers]

    def find(self, ids: list[str]) -> np.ndarray:
        """The numbers of people in the sheet or the community. An email address does for an id."""
        self._fetch(each for each in ids if each)
        addresses = {each.lower() for each in ids if "@" in each and each not in self.numbers}
        owners = ids_by_email(addresses - self._emails.keys())
        self._fetch(filter(None, owners.values()))
        owners |= {address: self._emails[address] for address in addresses & self._emails.keys()}

        def number(external_id: str) -> int:
            if (owner := owners.get(external_id.lower())) and external_id not in self.numbers:
                return self.numbers[owner]
            return DEPARTED if self.has_departed(external_id) else UNKNOWN

        known = self.numbers
        return np.array([known[each] if each in known else number(each) for each in ids], np.int32)

    def has_departed(self, *ids_and_emails: str) -> bool:
        digests = self._departures
        return bool(digests) and any(text and self._digest(text) in digests for text in ids_and_emails)

    def _fetch(self, ids: Iterable[str]) -> None:
        wanted = {each for each in ids if each not in self.numbers}
        for external_id, pk in select(Person.objects.values_list("external_id", "pk"), "external_id", wanted):
            self.add(external_id, pk)

    @cached_property
    def _departures(self) -> set[str]:
        pairs = Departure.objects.exclude(id_digest="", email_digest="").values_list(
            "id_digest", "email_digest"
        )
        return {digest for pair in pairs for digest in pair if digest}

    @cached_property
    def _digest(self) -> Callable[[str], str]:
        return departure_digester()


def ids_by_email(addresses: set[str]) -> dict[str, str | None]:
    """The id of the member with each of these lower-case addresses; None where several have it."""
    owners: dict[str, str | None] = {}
    if addresses:  # no index serves this, so one pass is the cheapest
        everybody = Person.objects.exclude(email="").values_list(Lower("email"), "external_id")
        for address, external_id in everybody.iterator():
            if address in addresses:
                owners[address] = None if address in owners else external_id
    return owners
