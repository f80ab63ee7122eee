import math

import pytest

from matchmaker.people.places import chord, find_places, position, suggest_places


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("sao paulo", "São Paulo, Brazil"),
        ("Lisboa", "Lisbon, Portugal"),
        ("Cambridge, UK", "Cambridge, United Kingdom"),
        ("cambridge, ma, usa", "Cambridge, MA, United States"),
        ("Paris, Texas", "Paris, TX, United States"),
    ],
)
def test_a_city_is_found_as_people_write_it(text, label):
    assert find_places(text)[0].label == label


def test_a_famous_city_is_not_confused_with_another_citys_foreign_name():
    assert [place.label for place in find_places("Porto")] == ["Porto, Portugal"]


def test_an_unknown_city_or_country_finds_nothing():
    assert find_places("Narnia") == find_places("Lisbon, Peru") == find_places("") == []


def test_a_suggestion_can_be_looked_up_again():
    for typed in ("wash", "san", "por", "mi"):
        for place in suggest_places(typed):
            assert find_places(place.label)[0].label == place.label


def test_a_chord_stands_for_the_distance_over_the_ground():
    assert math.dist(position(0, 179.5), position(0, -179.5)) == pytest.approx(chord(111.195), rel=1e-4)
