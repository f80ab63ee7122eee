import pytest
from django.conf import settings

from matchmaker.accounts.actions import create_account
from matchmaker.ops.bodies import MEMBERS_UPLOAD_BYTES, ORGANISERS_UPLOAD_BYTES

FILES = "multipart/form-data; boundary=edge"


def announce(client, length, kind=FILES, path="/nowhere/", **headers):
    """The status for a body of this length, which is never sent."""
    return client.generic("POST", path, CONTENT_LENGTH=str(length), CONTENT_TYPE=kind, **headers).status_code


@pytest.mark.parametrize(
    ("who", "kind", "limit"),
    [
        ("stranger", FILES, settings.DATA_UPLOAD_MAX_MEMORY_SIZE),
        ("member", FILES, MEMBERS_UPLOAD_BYTES),
        ("organiser", FILES, ORGANISERS_UPLOAD_BYTES),
        ("organiser", "application/json", settings.DATA_UPLOAD_MAX_MEMORY_SIZE),
    ],
)
def test_a_body_is_refused_just_past_its_senders_limit(db, client, who, kind, limit):
    if who != "stranger":
        client.force_login(create_account("somebody@example.org", organiser=who == "organiser"))
    assert announce(client, limit, kind) == 404
    assert announce(client, limit + 1, kind) == 413


def test_a_body_of_unknown_length_is_refused_rather_than_read_as_empty(db, client):
    assert announce(client, "", HTTP_TRANSFER_ENCODING="chunked") == 400


def test_the_api_refuses_in_its_own_shape(db, client):
    response = client.post(
        "/api/v1/people", b" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1), "application/json"
    )
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")
