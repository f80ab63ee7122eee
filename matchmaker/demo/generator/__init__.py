"""A believable, clearly fictional community of any size, as files that `import_community` reads."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from matchmaker.demo.generator import friendships, profiles
from matchmaker.demo.generator.population import Population

MAX_PEOPLE = 2_000_000


def generate_community(people: int, folder: Path, seed: int = 0) -> int:
    """Write people.csv and friendships.csv, and return the number of friendships."""
    rng = np.random.default_rng(seed)
    population = Population.draw(people, rng)
    links = friendships.draw(population, rng)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "people.csv", profiles.COLUMNS, profiles.rows(population, rng))
    _write(folder / "friendships.csv", friendships.COLUMNS, friendships.rows(links, population.ids))
    return len(links)


def _write(path: Path, columns: Sequence[str], rows: Iterable[Sequence]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
