"""How one particular person stands in another's list."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from matchmaker.matching.eligibility import Objection, may_suggest, objections
from matchmaker.matching.live import Live
from matchmaker.matching.reasons import overlaps
from matchmaker.matching.serving import serving
from matchmaker.people.models import Person


@dataclass
class Standing:
    model: int | None
    objections: Objection  # empty if the other may be suggested
    score: float
    rank: int | None  # from 1; None outside the first hundred
    distance: float
    features: dict[str, float]  # for the organiser only: they count what members may not see
    reasons: list[str]


def objections_to(person: Person, other: Person, purpose: str) -> Objection:
    """Why `other` may not be suggested to `person`; empty if they may."""
    with serving() as live:
        row, pair = _fresh_rows(live, person, other)
        return Objection(int(objections(live.directory.rules(purpose), row, pair)[0]))


def suggestable(person: Person, others: list[Person], purpose: str) -> list[Person]:
    """Those of `others`, freshly read from the database, who may be suggested to `person`."""
    with serving() as live:
        people = {one.pk: one for one in (person, *others)}
        live.freshen(people, people)
        eligible = may_suggest(live.directory.rules(purpose), live.directory.row(person.pk))
        return list(compress(others, eligible(live.directory.rows([other.pk for other in others]))))


def reasons_for(person: Person, other: Person) -> list[str]:
    """The reasons that `person` may be given for meeting `other`."""
    with serving() as live:
        while True:
            (overlap,) = overlaps(
                live.directory, *_fresh_rows(live, person, other), with_friends=not live.behind
            )
            named = Person.objects.in_bulk(overlap.named_friends)
            if not live.freshen(overlap.named_friends, named):
                return overlap.reasons(named)


def standing(person: Person, other: Person, purpose: str) -> Standing:
    with serving() as live:
        row, pair = _fresh_rows(live, person, other)
        rules, reactions = live.directory.rules(purpose), live.directory.reactions(purpose)
        against = Objection(int(objections(rules, row, pair)[0]))
        explained = live.matcher.explain(row, int(pair[0]), may_suggest(rules, row), reactions)
        model = live.model_version
    return Standing(model, against, reasons=reasons_for(person, other), **explained._asdict())


def _fresh_rows(live: Live, person: Person, other: Person) -> tuple[int, np.ndarray]:
    live.freshen([person.pk, other.pk], {person.pk: person, other.pk: other})
    return live.directory.row(person.pk), live.directory.rows([other.pk])
