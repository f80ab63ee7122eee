import csv
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from dateutil.parser import isoparse
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection, transaction
from django.utils import timezone

from matchmaker.connect.models import Reaction
from matchmaker.people.ages import latest_birth_date
from matchmaker.people.changes import changing
from matchmaker.people.models import DealBreakers, Friendship, Person, new_public_id
from matchmaker.people.places import find_places
from matchmaker.people.text import distinct
from matchmaker.transfer.bulk import insert

TEXTS = ("name", "email", "gender", "occupation", "education", "city", "bio")
RULES = ("min_age", "max_age", "max_distance_km", "wanted_genders")
FLAGS = [
    field.name for field in Person._meta.fields if field.name in ("shows_mutual_friends", "joins_rounds")
]


def read(path: Path | None) -> Iterator[dict[str, str]]:
    if path:
        with path.open(newline="", encoding="utf-8-sig") as file:
            yield from csv.DictReader(file)


@cache
def centre(city: str) -> tuple[float | None, float | None]:
    places = find_places(city) if city else []
    return (places[0].latitude, places[0].longitude) if places else (None, None)


@cache
def moment(text: str) -> Any:
    parsed = isoparse(text)
    return connection.ops.adapt_datetimefield_value(parsed if parsed.tzinfo else timezone.make_aware(parsed))


class Command(BaseCommand):
    help = "Load new people, friendships and reactions from CSV files."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("people", type=Path)
        parser.add_argument("friendships", type=Path, nargs="?")
        parser.add_argument("--reactions", type=Path)
        parser.add_argument("--visible", action="store_true")
        parser.add_argument("--dry-run", action="store_true")

    def handle(self, **options: Any) -> None:
        known = set(Person.objects.values_list("external_id", flat=True))
        people = [row for row in read(options["people"]) if row["id"] not in known]
        with changing() as revision:
            self.add_people(people, "active" if options["visible"] else "hidden", revision)
            pks = dict(Person.objects.values_list("external_id", "pk"))
            self.add_deal_breakers(people, pks)
            links = {
                (min(one, other), max(one, other)): (float(row.get("weight") or 1), row.get("since"))
                for row in read(options["friendships"])
                if not (row["person"] in known and row["friend"] in known)
                and (one := pks[row["person"]]) != (other := pks[row["friend"]])
            }
            rows = ((*pair, weight, moment(at) if at else None) for pair, (weight, at) in links.items())
            insert(Friendship, ("low", "high", "weight", "since"), rows)
            reactions = (
                (
                    pks[row["person"]],
                    pks[row["target"]],
                    row["reaction"] == "like",
                    row.get("purpose") or "friends",
                )
                for row in read(options["reactions"])
                if not (row["person"] in known and row["target"] in known)
            )
            insert(Reaction, ("person", "target", "liked", "purpose"), reactions)
            transaction.set_rollback(options["dry_run"] or not people)
        self.stdout.write(f"{len(people):,} new people, {len(links):,} new friendships.")

    def add_people(self, people: list[dict[str, str]], status: str, revision: int) -> None:
        born = cache(lambda age: str(latest_birth_date(int(age))) if age else None)
        names = ("external_id", "public_id", "status", "revision", "birth_date", "birth_date_is_estimate")
        rows = (
            (
                *(row["id"], new_public_id(), status, revision),
                *(row.get("birth_date") or born(row.get("age")), not row.get("birth_date")),
                *centre(row.get("city", "")),
                json.dumps(distinct(row.get("interests", "").split(";"))),
                row.get("looking_for") or "friends",
                *(row.get(name, "") for name in TEXTS),
                *(row.get(name) == "yes" for name in FLAGS),
            )
            for row in people
        )
        insert(Person, (*names, "latitude", "longitude", "interests", "looking_for", *TEXTS, *FLAGS), rows)

    def add_deal_breakers(self, people: list[dict[str, str]], pks: dict[str, int]) -> None:
        rows = []
        for row in people:
            for purpose in ("friends", "dates"):
                *limits, genders = (row.get(f"{purpose}_{name}") or row.get(name) or None for name in RULES)
                if genders or any(limits):
                    wanted = json.dumps(distinct((genders or "").split(";")))
                    rows.append((pks[row["id"]], purpose, *limits, wanted))
        insert(DealBreakers, ("person", "purpose", *RULES[:3], "genders"), rows)
