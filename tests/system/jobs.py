"""Jobs that stop at a chosen point for as long as a file exists, so that a test can strike just there."""

import time
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from matchmaker.people.models import Person

SWITCHING = "in the transaction that switches models"


def wait(job, signal):
    with Path(f"{signal}.runs").open("a") as runs:
        runs.write(f"{job.pk}\n")
    _hold(signal)


def retrain(job, hold_at=None, signal=None):
    """The real retrain with few steps. `hold_at` is a share of its progress bar, or `SWITCHING`."""
    from matchmaker.training import work

    def report(stage, progress, **result):
        type(job).report(job, stage, progress, **result)
        if connection.in_atomic_block if hold_at == SWITCHING else progress >= hold_at:
            del job.report
            _hold(signal)

    if hold_at is not None:
        job.report = report
    work.retrain(job, steps=5)


def import_halfway(signal, *files):
    """The real import, held at its first step after it has written the people."""
    before, new_cursor = Person.objects.count(), connection.cursor

    def cursor():
        if connection.connection.execute("SELECT COUNT(*) FROM people_person").fetchone()[0] > before:
            _hold(signal)
        return new_cursor()

    connection.cursor = cursor
    call_command("import_community", *files)


def _hold(signal):
    Path(signal).touch()
    while Path(signal).exists():
        time.sleep(0.05)
