import os
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from matchmaker.jobs import sharing
from matchmaker.jobs.models import Share
from tests.servers import wait_for


def square(number):
    return number * number


def square_in_company(number, caller):
    """The caller holds its first share until another process has taken one."""
    if os.getpid() == caller:
        wait_for(lambda: Share.objects.filter(result__isnull=False).exists() or number > 1, "a helper")
    time.sleep(0.01)
    return [number * number, os.getpid()]


def test_results_come_in_order_even_when_a_helper_dies_with_a_share(transactional_db, monkeypatch):
    def claim_and_die(batch):
        if share := sharing._claim(batch):
            Share.objects.filter(pk=share.pk, arguments=[0]).update(
                claimed_at=timezone.now() - timedelta(hours=1)
            )

    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    monkeypatch.setattr(sharing, "ask_a_worker", claim_and_die)
    assert list(sharing.shared_map(square, [[n] for n in range(12)])) == [n * n for n in range(12)]
    assert not Share.objects.exists()


@pytest.mark.parametrize("helper", ["a spare core", "a Celery worker"])
def test_other_processes_take_part(shared_with_children, request, monkeypatch, helper):
    monkeypatch.setattr(os, "cpu_count", lambda: 2 if helper == "a spare core" else 1)
    if helper == "a Celery worker":
        request.getfixturevalue("worker")
    squares, pids = zip(
        *sharing.shared_map(square_in_company, [[n, os.getpid()] for n in range(12)]), strict=True
    )
    assert list(squares) == [n * n for n in range(12)]
    assert set(pids) - {os.getpid()}
