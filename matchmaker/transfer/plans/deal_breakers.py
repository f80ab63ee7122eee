"""Deal-breaker columns. A plain one holds for both purposes, unless that purpose's own column is filled."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from matchmaker.people.ages import OLDEST
from matchmaker.people.models import MAX_INTEREST_LENGTH, MAX_INTERESTS, DealBreakers, Purpose
from matchmaker.transfer import bulk, values
from matchmaker.transfer.fields import RULES
from matchmaker.transfer.limits import MAX_DISTANCE_KM
from matchmaker.transfer.plans.roster import Roster
from matchmaker.transfer.report import quoted
from matchmaker.transfer.sheets import ABSENT, Sheet

FIELDS = {rule: rule.removeprefix("wanted_") for rule in RULES}  # the model's name for each column
NONE: dict[str, Any] = {name: DealBreakers._meta.get_field(name).get_default() for name in FIELDS.values()}  # type: ignore[union-attr]


class DealBreakersPlan:
    def __init__(self, sheet: Sheet, questions: Collection[str]) -> None:
        self._sheet, self._questions = sheet, questions
        self._columns = {
            purpose: {
                name: self._column(rule, purpose)
                for rule, name in FIELDS.items()
                if {rule, f"{purpose}_{rule}"} & sheet.columns.keys()
            }
            for purpose in Purpose.values
        }
        self._stored: dict[tuple[int, str], dict[str, Any]] = {}
        self._new: list[tuple] = []
        self._changed: list[tuple] = []

    def fetch(self, pks: Iterable[int]) -> None:
        """Read what these people have, before they are compared."""
        rows = DealBreakers.objects.values("pk", "person", "purpose", "edited", *NONE)
        found = bulk.select(rows, "person", pks) if any(self._columns.values()) else ()
        self._stored = {(row["person"], row["purpose"]): row for row in found}

    def compare(self, index: int, number: int, pk: int) -> tuple[bool, bool]:
        """Whether a row changes the person's deal-breakers, and whether it leaves some that they set."""
        changes = keeps = False
        for purpose, columns in self._columns.items():
            stored = self._stored.get((pk, purpose), NONE)
            differing = {
                name: value
                for name, column in columns.items()
                if (value := column[index]) is not ABSENT and value != stored[name]
            }
            if not differing:
                continue
            if stored.get("edited"):
                keeps = True
                continue
            wanted, changes = stored | differing, True
            if None not in (ages := (wanted["min_age"], wanted["max_age"])) and ages[0] > ages[1]:
                own = f"{purpose}_min_age"
                key = own if own in self._sheet.columns else "min_age"
                message = f"For {purpose}, the lowest age ({ages[0]}) is above the highest ({ages[1]})."
                self._sheet.refuse(index, key, message)
            row = tuple(wanted[name] for name in NONE)
            if stored is NONE:
                self._new.append((number, purpose, *row))
            else:
                self._changed.append((*row, stored["pk"]))
        return changes, keeps

    def write(self, roster: Roster) -> None:
        rows = ((roster.pks[number], *row) for number, *row in self._new)
        bulk.insert(DealBreakers, ("person", "purpose", *NONE), rows)
        bulk.update(DealBreakers, list(NONE), self._changed)

    def _column(self, rule: str, purpose: str) -> np.ndarray:
        sheet, own = self._sheet, f"{purpose}_{rule}"
        if rule not in sheet.columns:
            return sheet.parse(own, self._parser(rule, own))
        read = self._parser(rule, own)
        overriding = sheet.parse(own, lambda text: ABSENT if values.is_nothing(text) else read(text))
        is_blank = np.fromiter((value is ABSENT for value in overriding), bool, len(sheet))
        return np.where(is_blank, sheet.parse(rule, self._parser(rule, rule)), overriding)

    def _parser(self, rule: str, key: str) -> values.Parser:
        texts, read = self._sheet.texts(key), values.whole_numbers(0, OLDEST)
        items = values.lists(texts, MAX_INTERESTS, MAX_INTEREST_LENGTH)
        parser: values.Parser = {
            "min_age": read,
            "max_age": read,
            "max_distance_km": values.numbers(texts, 0, MAX_DISTANCE_KM, unit="km"),
            "wanted_answers": lambda text: self._answers(items(text)),
        }.get(rule, items)
        return lambda text: parser("" if values.means_any(text) else text)

    def _answers(self, items: list[str]) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for item in items:
            key, _, answer = (part.strip() for part in item.partition("="))
            if key not in self._questions or not answer:
                raise ValueError(
                    f"lists {quoted(item)}, which is not a question's key, then = and an answer."
                )
            wanted.setdefault(key, []).append(answer)
        return wanted
