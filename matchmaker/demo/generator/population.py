"""Who everybody is, as arrays, and the circles that they move in. The first person is Andy."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from matchmaker.demo.generator.words import CITIES, SCENES, SCHOOLS, TRADES

ANDY = 0
ANDYS_AGE = 29
HUBS = 0.004  # the share of people who know everybody


def skewed(options: int, size: int | tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    """Numbers below `options`, of which the first are the most common."""
    weights = 1 / np.arange(2, options + 2)
    return rng.choice(options, size, p=weights / weights.sum())


@dataclass
class Population:
    ids: np.ndarray
    age: np.ndarray
    city: np.ndarray
    scenes: np.ndarray  # [people, 2]: the main one and another
    trade: np.ndarray
    school: np.ndarray
    school_city: np.ndarray
    sociability: np.ndarray
    # For each way of meeting, the number of everybody's circle.
    club: np.ndarray
    second_club: np.ndarray
    workplace: np.ndarray
    classroom: np.ndarray

    @classmethod
    def draw(cls, size: int, rng: np.random.Generator) -> Self:
        cities = int(np.clip(size**0.5 / 7, 1, len(CITIES)))
        city = skewed(cities, size, rng)
        age = np.minimum(18 + rng.gamma(2.6, 6.5, size), 84).astype(np.int64)
        scene = rng.integers(len(SCENES), size=size)
        scenes = np.column_stack([scene, (scene + rng.choice([-2, -1, 1, 2, 5], size)) % len(SCENES)])
        sociability = rng.lognormal(0, 0.55, size) * np.where(rng.random(size) < HUBS, 7, 1)
        city[ANDY], age[ANDY], scenes[ANDY], sociability[ANDY] = 0, ANDYS_AGE, (0, 1), 1
        trade, school = rng.integers(len(TRADES), size=size), rng.integers(len(SCHOOLS), size=size)
        school_city = np.where(rng.random(size) < 0.7, city, skewed(cities, size, rng))

        def circles(place: np.ndarray, kind: np.ndarray, usual_size: int, age_spread: float) -> np.ndarray:
            """Cut the people of one place and kind, in rough order of age, into groups."""
            group = place * 100 + kind
            order = np.lexsort((age + rng.normal(0, age_spread, size), group))
            starts = (np.diff(group[order], prepend=-1) != 0) | (rng.random(size) < 1 / usual_size)
            return (np.cumsum(starts) - 1)[np.argsort(order)]

        return cls(
            ids=np.array(["andy", *(f"p{number}" for number in range(1, size))], dtype=object),
            age=age,
            city=city,
            scenes=scenes,
            trade=trade,
            school=school,
            school_city=school_city,
            sociability=sociability,
            club=circles(city, scenes[:, 0], 24, 8),
            second_club=circles(city, scenes[:, 1], 24, 8),
            workplace=circles(city, trade, 14, 15),
            classroom=circles(school_city, school, 14, 1),
        )

    def __len__(self) -> int:
        return len(self.ids)
