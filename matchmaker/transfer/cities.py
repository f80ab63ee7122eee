"""Placing a city that was typed, not picked from a list."""

from math import dist

from matchmaker.people.places import chord, find_places, position
from matchmaker.transfer.report import quoted

# A name means its largest city when that is this many times larger than any other of the name.
CLEARLY_LARGER = 5
SAME_PLACE_KM = 30


def centre_of(city: str) -> tuple[float | None, float | None]:
    """No guess is made between rivals, as a wrong place would defeat somebody's limit on distance."""
    if not city or not (places := find_places(city)):
        return None, None
    first, *others = places
    here = position(first.latitude, first.longitude)
    for other in others:
        is_far = dist(here, position(other.latitude, other.longitude)) > chord(SAME_PLACE_KM)
        is_namesake = other.name == first.name or other.population > first.population
        if is_far and is_namesake and other.population * CLEARLY_LARGER > first.population:
            return None, None
    return first.latitude, first.longitude


def why_unplaced(city: str) -> str:
    labels = list(dict.fromkeys(quoted(place.label) for place in find_places(city)))
    why = f"could be {' or '.join(labels[:3])}" if labels else "is not a city that we know"
    return f"{quoted(city)} {why}."
