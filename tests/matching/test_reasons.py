import pytest

from matchmaker.matching.lists import Search, find_matches
from matchmaker.matching.pairs import reasons_for
from tests.factories import change, make_friends, make_person

pytestmark = pytest.mark.django_db


@pytest.fixture
def pair():
    return make_person("Andy"), make_person("Bo", shows_mutual_friends=True)


def mutual(pair, name, **fields):
    friend = make_person(name, **{"shows_mutual_friends": True, **fields})
    for person in pair:
        make_friends(person, friend)
    return friend


def test_rare_interests_come_first_then_mutual_friends_then_the_school(pair):
    for person in pair:
        change(person, interests=["films", "falconry"], education="Leeds", city="York", occupation="nurse")
    mutual(pair, "Cy", interests=["films"])
    expected = ["You're both into falconry and films", "You both know Cy", "Same education: Leeds"]
    assert reasons_for(*pair) == find_matches(pair[0], Search()).suggestions[0].reasons == expected


def test_an_interest_that_most_people_have_comes_last(pair):
    for person in pair:
        change(person, interests=["films"])
    mutual(pair, "Cy", interests=["films"])
    assert reasons_for(*pair) == ["You both know Cy", "You're both into films"]


def test_mutual_friends_are_named_and_counted_only_if_visible_and_willing(pair):
    for name in ("Cy", "Di", "Ed"):
        mutual(pair, name)
    mutual(pair, "Unwilling", shows_mutual_friends=False)
    mutual(pair, "Hidden", status="hidden")
    mutual(pair, "Suspended", suspended=True)
    assert reasons_for(*pair) == ["You both know Cy, Di and 1 other"]


def test_mutual_friends_need_the_candidates_consent_too(pair):
    mutual(pair, "Cy")
    andy, bo = pair
    assert (reasons_for(andy, bo), reasons_for(bo, andy)) == (["You both know Cy"], [])


def test_what_is_withheld_is_no_reason_and_neither_is_gender(pair):
    for person in pair:
        change(person, education="Leeds", city="York", gender="man")
    change(pair[1], withheld=["education"])
    assert reasons_for(*pair) == ["You both live in York"]
