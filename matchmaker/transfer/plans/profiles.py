"""A people sheet's profile columns, and what each means for a person's fields."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from typing import Any

import numpy as np

from matchmaker.people.ages import OLDEST, age_of, latest_birth_date
from matchmaker.people.models import MAX_BIO_LENGTH, MAX_INTEREST_LENGTH, MAX_INTERESTS, Person
from matchmaker.people.text import fold
from matchmaker.transfer import dates, values
from matchmaker.transfer.cities import centre_of, why_unplaced
from matchmaker.transfer.options import Options
from matchmaker.transfer.sheets import ABSENT, Sheet

LINES = ("name", "gender", "occupation", "education", "city")
FLAGS = ("shows_mutual_friends", "joins_rounds", "wants_mail")
FIELDS = (
    *LINES,
    *FLAGS,
    *("email", "bio", "interests", "looking_for", "withheld", "answers", "status", "suspended"),
    *("birth_date", "birth_date_is_estimate", "latitude", "longitude"),
)
LONGEST = {name: Person._meta.get_field(name).max_length or 0 for name in LINES}  # type: ignore[union-attr]
VISIBILITY = {"active": "visible", "hidden": "hidden", "paused": "paused"}  # by status
LOOKING_FOR = {
    "friends": ("friends", "friend", "friendship", "friendships"),
    "dates": ("dates", "date", "dating", "romance"),
    "both": (
        "both",
        "either",
        *(f"friends{and_}dates" for and_ in (";", ",", "&", "/", "and")),
        "dates;friends",
    ),
}

Fields = dict[str, Any]


class Profiles:
    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.sheet, self.options = sheet, options
        self._age_of, self._born = cache(age_of), cache(latest_birth_date)
        self._centre, self._unplaced, self._first_rows = cache(centre_of), Counter[str](), dict[str, int]()
        parsers: dict[str, values.Parser] = {
            **{name: values.line(longest) for name, longest in LONGEST.items()},
            **dict.fromkeys((*FLAGS, "suspended"), _unless_blank(values.yes_or_no)),
            "email": values.email,
            "bio": values.paragraphs(MAX_BIO_LENGTH),
            "interests": values.lists(sheet.texts("interests"), MAX_INTERESTS, MAX_INTEREST_LENGTH),
            "withheld": values.lists(sheet.texts("withheld"), MAX_INTERESTS, MAX_INTEREST_LENGTH),
            "looking_for": values.choice(LOOKING_FOR, blank="friends"),
            "visibility": _unless_blank(values.choice({key: [word] for key, word in VISIBILITY.items()})),
            "age": values.whole_numbers(0, OLDEST),
            "birth_date": dates.birth_dates(sheet.texts("birth_date"), options.day_first),
        }
        self.columns = {
            key: sheet.parse(key, parser) for key, parser in parsers.items() if key in sheet.columns
        }
        if halves := _halves_of_name(sheet):
            half = values.line((LONGEST["name"] - 1) // 2)
            first, last = (
                self.columns[key] if key in self.columns else sheet.parse(key, half, absent="")
                for key in halves
            )
            names = (
                " ".join(part for part in two if part and part is not ABSENT)
                for two in zip(first, last, strict=True)
            )
            self.columns["name"] = np.fromiter(names, object, len(sheet))

    def proposals(self, index: int, stored: Mapping[str, Any]) -> Iterator[tuple[str, Fields]]:
        """What a row would set: the field that a member could have edited, and the fields that go with it."""
        given = {key: value for key, column in self.columns.items() if (value := column[index]) is not ABSENT}
        born, age = given.pop("birth_date", ABSENT), given.pop("age", ABSENT)
        if birth := self._birth(born, age, stored):
            yield "birth_date", birth
        yield "status", {"status": self._status(given.pop("visibility", None), stored)}
        if given.pop("suspended", False) and not stored["pk"]:  # later, that is for the organiser alone
            yield "suspended", {"suspended": True}
        if (city := given.pop("city", stored["city"])) != stored["city"]:
            yield "city", self._city(index, city)
        for key, value in given.items():
            if value != stored[key]:
                yield key, {key: value}

    def note_cities(self) -> None:
        for city, people in self._unplaced.most_common():
            message = f"{why_unplaced(city)} Distances are unknown for people there ({people:,})."
            self.sheet.report.note(self.sheet.remark(self._first_rows[city], "city", message))

    def _birth(self, born: Any, age: Any, stored: Mapping[str, Any]) -> Fields:
        known, is_estimate = stored["birth_date"], stored["birth_date_is_estimate"]
        if isinstance(born, date):
            return {"birth_date": born, "birth_date_is_estimate": False}
        if isinstance(age, int):
            holds = known and self._age_of(known) == age
            return {} if holds else {"birth_date": self._born(age), "birth_date_is_estimate": True}
        is_cleared = (age if is_estimate else born) is None
        return {"birth_date": None, "birth_date_is_estimate": False} if is_cleared else {}

    def _status(self, asked: str | None, stored: Mapping[str, Any]) -> str:
        if self.options.live:
            return asked or stored["status"]
        if stored["status"] != "hidden":  # a file may be older than the joining or the pause
            return "paused" if asked == "paused" else stored["status"]
        return (asked or "active") if self.options.visible else "hidden"

    def _city(self, index: int, city: str) -> Fields:
        latitude, longitude = self._centre(city)
        if city and latitude is None:
            self._unplaced[city] += 1
            self._first_rows.setdefault(city, index)
        return {"city": city, "latitude": latitude, "longitude": longitude}


def _halves_of_name(sheet: Sheet) -> tuple[str, str] | None:
    """The columns to join. Beside "Surname", "Name" is the other half, unless it mostly holds the surname."""
    given = {"first_name", "last_name"} & sheet.columns.keys()
    if "name" not in sheet.columns:
        return ("first_name", "last_name") if given else None
    if len(given) != 1:
        return None
    names, halves = (sheet.columns[key] for key in ("name", *given))
    rows = zip(names.codes.tolist(), halves.codes.tolist(), strict=True)
    pairs = ((names.texts[name] or "", halves.texts[half]) for name, half in rows)
    repeats = [fold(half) in fold(name) for name, half in pairs if half]
    if 2 * sum(repeats) >= len(repeats):
        return None
    return ("name", "last_name") if "last_name" in given else ("first_name", "name")


def _unless_blank(parser: values.Parser) -> values.Parser:
    return lambda text: parser(text) if text else ABSENT
