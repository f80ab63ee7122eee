import pytest
from django.test import Client

from matchmaker.api.models import ApiKey


class Caller(Client):
    """Sends JSON to paths under /api/v1, with a key."""

    def __init__(self, **allowed):
        self.row, self.key = ApiKey.issue("tests", **allowed)
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.key}"})

    def generic(self, method, path, *arguments, **options):
        return super().generic(method, f"/api/v1{path}", *arguments, **options)

    def send(self, method, path, body):
        return getattr(self, method)(path, body, content_type="application/json")


@pytest.fixture
def caller(db):
    return Caller


@pytest.fixture
def reader(caller):
    return caller()


@pytest.fixture
def writer(caller):
    return caller(can_write=True)
