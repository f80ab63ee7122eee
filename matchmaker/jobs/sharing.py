"""Bulk work fanned out over Celery workers and this machine's other cores.

The caller works too, and takes over what a helper leaves undone, so it finishes with no worker at all.
"""

import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from threadpoolctl import threadpool_limits

from matchmaker.jobs.models import Share
from matchmaker.jobs.queue import send_on_commit
from matchmaker.processes import spawn

WORTH_SHARING = 8  # calls; a helper takes a second or two to start
MESSAGES = 8  # in the broker at a time, which is the most workers that one batch uses
MOST_LOCAL_HELPERS = 7
HELPER_IS_LATE = timedelta(seconds=60)
ABANDONED = timedelta(days=1)


def shared_map(function: Callable[..., Any], calls: Sequence[Sequence[Any]]) -> Iterator[Any]:
    """`function(*call)` for each call, in order. Arguments and results may pass through JSON."""
    if len(calls) < WORTH_SHARING or connection.in_atomic_block:
        yield from (_call(function, call) for call in calls)
        return
    batch, path = uuid.uuid4().hex, f"{function.__module__}.{function.__name__}"
    shares = Share.objects.bulk_create(Share(batch=batch, function=path, arguments=call) for call in calls)
    spare_cores = min((os.cpu_count() or 1) - 1, MOST_LOCAL_HELPERS)
    helpers = [spawn("help_with", batch) for _ in range(spare_cores)]
    for _ in range(MESSAGES):
        ask_a_worker(batch)
    try:
        ahead: dict[int, Any] = {}
        for share in shares:
            row = Share.objects.filter(pk=share.pk)
            while share.pk not in ahead:
                if done := row.filter(result__isnull=False).values_list("result", flat=True)[:1]:
                    ahead[share.pk] = done[0]
                    break
                late = row.filter(claimed_at__lt=Now() - HELPER_IS_LATE).exists()
                own = share if late else _claim(batch) or share
                ahead[own.pk] = _call(function, own.arguments)
            row.delete()
            yield ahead.pop(share.pk)
    finally:
        for helper in helpers:
            helper.kill()
            helper.wait()
        Share.objects.filter(batch=batch).delete()


def ask_a_worker(batch: str) -> None:
    send_on_commit("matchmaker.jobs.tasks.help_with", batch)


def do_one(batch: str) -> bool:
    """Make the batch's next call and store its result. False when none is left."""
    if share := _claim(batch):
        Share.objects.filter(pk=share.pk).update(result=_call(import_string(share.function), share.arguments))
    return share is not None


def forget_abandoned() -> None:
    Share.objects.filter(created_at__lt=Now() - ABANDONED).delete()


def _call(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    with threadpool_limits(1):  # the processes already fill the cores
        return function(*arguments)


def _claim(batch: str) -> Share | None:
    free = Share.objects.filter(batch=batch, claimed_at=None)
    while share := free.order_by("pk").first():
        if free.filter(pk=share.pk).update(claimed_at=Now()):
            return share
    return None
