import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from matchmaker.accounts.links import community_link, invite
from tests.factories import make_person
from tests.pages.scenes import at, busy_member, client_of, path_of

MEMBERS_PAGES = {
    "/matches/": 7,
    "/matches/?purpose=dates": 7,
    "/matches/deal-breakers/": 6,
    "/likes/": 8,
    "/likes/sent/": 5,
    "/likes/passed/": 5,
    "/friends/": 11,
    "/friends/search/?name=some": 8,
    "{ben}": 16,
    "{stranger}": 21,
    "{ben}report/?message={message}": 6,
    "{ben}report/": 7,
    "/report/": 6,
    "{ben}block/": 5,
    "{ben}unmatch/": 5,
    "{ben}photos/{photo}/small.webp": 4,
    "/messages/": 8,
    "/messages/{talk}/": 10,
    "/messages/{trio}/": 7,
    "/notices/": 5,
    "/badges/": 11,
    "/me/": 6,
    "/me/edit/": 7,
    "/me/settings/": 5,
    "/me/blocked/": 6,
    "/me/delete/": 4,
    "/welcome/": 5,
    "/welcome/interests/": 7,
    "/welcome/friends/": 4,
    "/welcome/photos/": 4,
    "/suggest/cities/?typed=p": 3,
    "/suggest/interests/?typed=j": 4,
}
STRANGERS_PAGES = {"/accounts/login/": 1, "/accounts/password/reset/": 1, "{invitation}": 2, "{community}": 1}


def address_parts(scene):
    return {
        "ben": at(scene.ben),
        "stranger": at(scene.stranger),
        "photo": scene.ben.photos[0],
        "message": scene.message.pk,
        "talk": scene.talk.public_id,
        "trio": scene.trio.public_id,
        "invitation": path_of(*invite([make_person(status="hidden")]).values()),
        "community": path_of(community_link()),
    }


def queries(client, path):
    client.get(path)  # the first view also marks things as read
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200, path
    return len(captured)


@pytest.mark.parametrize("size", [1, 6])
def test_each_page_takes_a_fixed_number_of_queries_however_long_its_lists(db, size):
    scene = busy_member(size)
    parts = address_parts(scene)
    for client, pinned in [(client_of(scene.ada), MEMBERS_PAGES), (Client(), STRANGERS_PAGES)]:
        assert {path: queries(client, path.format(**parts)) for path in pinned} == pinned
