"""Friendships that start in circles and spread to friends of friends."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
from django.utils import timezone

from matchmaker.demo.generator.population import ANDY, Population

COLUMNS = ("person", "friend", "weight", "since")
LINK = np.dtype([("one", np.int32), ("other", np.int32), ("closeness", np.int8), ("days_ago", np.int16)])

FOR_EACH_PERSON = 10
OLDEST_DAYS = 3000
ROWS_AT_ONCE = 100_000


def draw(population: Population, rng: np.random.Generator) -> np.ndarray:
    size = len(population)
    wanted = min(FOR_EACH_PERSON * size, size * size // 6)  # a tiny community leaves people to meet
    everybody = np.zeros(size, np.int64)
    # Each way of meeting: its circles, its share of friendships, and their usual closeness.
    ways = [
        (population.club, 0.36, 3.2),
        (population.second_club, 0.14, 2.6),
        (population.workplace, 0.14, 2.4),
        (population.classroom, 0.14, 3.4),
        (population.city, 0.05, 1.8),
        (everybody, 0.01, 2.0),
    ]
    # Andy has friends however small his circles are.
    near_andy = np.argsort(population.club != population.club[ANDY], kind="stable")[1 : min(7, size // 3 + 2)]
    batches = [_links(np.full_like(near_andy, ANDY), near_andy, 4, OLDEST_DAYS, rng)]
    for circle, share, closeness in ways:
        pairs = _meet(circle, population.sociability, round(share * wanted), rng)
        batches.append(_links(*pairs, closeness, OLDEST_DAYS, rng))
    links = _distinct(np.concatenate(batches))
    for _ in range(3):
        if 0 < len(links) < wanted:
            links = _distinct(np.concatenate([links, _introduce(links, wanted - len(links), rng)]))
    return links


def rows(links: np.ndarray, ids: np.ndarray) -> Iterator[tuple]:
    today = timezone.localdate()
    dates = np.array([str(today - timedelta(days)) for days in range(OLDEST_DAYS + 1)], dtype=object)
    for start in range(0, len(links), ROWS_AT_ONCE):
        some = links[start : start + ROWS_AT_ONCE]
        columns = ids[some["one"]], ids[some["other"]], some["closeness"], dates[some["days_ago"]]
        yield from zip(*(column.tolist() for column in columns), strict=True)


def _meet(
    circle: np.ndarray, sociability: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs from the same circle. People's sociability is laid end to end, and points on it are drawn."""
    order = np.argsort(circle, kind="stable")
    line = np.cumsum(sociability[order])
    widths = np.bincount(circle, sociability)
    one = order[np.searchsorted(line[:-1], np.sort(rng.random(count)) * line[-1])]
    points = np.cumsum(widths)[circle[one]] - rng.random(count) * widths[circle[one]]
    return one, order[np.searchsorted(line[:-1], points)]


def _introduce(links: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Close triangles: two friends of one person meet, after both have met that person."""
    hosts = np.concatenate([links["one"], links["other"]])
    order = np.argsort(hosts, kind="stable")
    guests = np.concatenate([links["other"], links["one"]])[order]
    days_ago = np.tile(links["days_ago"], 2)[order]
    friends = np.bincount(hosts)
    first = np.sort(rng.integers(len(hosts), size=count))
    host = hosts[order[first]]
    second = np.cumsum(friends)[host] - 1 - rng.integers(friends[host])
    return _links(guests[first], guests[second], 2.2, np.minimum(days_ago[first], days_ago[second]), rng)


def _links(
    one: np.ndarray, other: np.ndarray, closeness: float, within: int | np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    links = np.empty(len(one), LINK)
    links["one"], links["other"] = np.minimum(one, other), np.maximum(one, other)
    links["closeness"] = np.clip(np.rint(rng.normal(closeness, 1, len(one))), 1, 5)
    links["days_ago"] = rng.integers(1, within, len(one), endpoint=True)
    return links[one != other]


def _distinct(links: np.ndarray) -> np.ndarray:
    return links[np.unique(links["one"].astype(np.int64) << 32 | links["other"], return_index=True)[1]]
