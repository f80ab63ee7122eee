import random

import pytest

from matchmaker.jobs import queue, running
from matchmaker.people.changes import changing
from matchmaker.people.models import Friendship, Person


@pytest.fixture
def clubs(transactional_db):
    """Six clubs of twenty, whose members befriend each other and share their club's interests."""
    rng = random.Random(0)
    with changing() as revision:
        clubs = [
            Person.objects.bulk_create(
                Person(
                    name=f"Club {club}",
                    status="active",
                    revision=revision,
                    external_id=f"{club}-{number}",
                    interests=[f"club {club} topic {topic}" for topic in rng.sample(range(6), 3)],
                )
                for number in range(20)
            )
            for club in range(6)
        ]
        Friendship.objects.bulk_create(
            Friendship(low=one, high=other)
            for club in clubs
            for one in club
            for other in club
            if one.pk < other.pk and rng.random() < 0.3
        )
    return clubs


@pytest.fixture
def run():
    """Do a job in this process, which saves importing torch again."""

    def run(kind="retrain", job=None, **arguments):
        job = job or queue.create(kind, **({"steps": 5} if kind == "retrain" else {}) | arguments)
        assert running.claim(job.pk)
        running.perform(job)
        job.refresh_from_db()
        return job

    return run
