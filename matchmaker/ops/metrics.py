"""Prometheus metrics. Web workers count into mapped files, which any of them adds up when asked."""

import contextlib
import functools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from django.db import Error as DatabaseError
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST as CONTENT_TYPE
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from matchmaker.jobs.models import Job
from matchmaker.matching.models import Snapshot
from matchmaker.training.runs import problems

__all__ = ["CONTENT_TYPE", "report", "request_seconds", "share_between_workers"]

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_this_process = CollectorRegistry()
_requests = Histogram(
    "matchmaker_request_seconds",
    "Time taken to answer a request.",
    ["route", "status"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
    registry=_this_process,
)


def share_between_workers(folder: Path) -> None:
    """Call before the workers start. Counts begin at zero with each start of the server."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    os.environ[FOLDER_VARIABLE] = str(folder)


@functools.cache
def request_seconds(route: str, status: int) -> Histogram:
    return _requests.labels(route, status)


def report() -> bytes:
    requests = MultiProcessCollector(None) if FOLDER_VARIABLE in os.environ else _this_process
    return generate_latest(requests) + generate_latest(_Installation())


class _Installation(Collector):
    """What the database knows, and so the same from every web server."""

    def collect(self) -> list[Metric]:
        gauges: list[Metric] = []
        with contextlib.suppress(DatabaseError):
            gauges = list(self._read())
        return [*gauges, _gauge("database_up", "Whether the database answers.", bool(gauges))]

    def _read(self) -> Iterator[Metric]:
        now = timezone.now()
        jobs = GaugeMetricFamily("matchmaker_jobs", "Jobs on record.", labels=["kind", "state"])
        for kind, state, count in Job.objects.order_by().values_list("kind", "state").annotate(Count("pk")):
            jobs.add_metric([kind, state], count)
        yield jobs
        oldest = Job.objects.filter(state=Job.State.QUEUED).aggregate(at=Min("created_at"))["at"] or now
        yield _gauge("job_wait_seconds", "Wait of the oldest queued job.", (now - oldest).total_seconds())
        yield _gauge("model_problems", "Damaged folders that should be serving.", len(problems()))
        if snapshot := Snapshot.objects.last():
            yield _gauge("model", "Number of the model that serves.", snapshot.model_version)
            yield _gauge("snapshot_people", "People in the snapshot.", snapshot.people)
            yield _gauge("snapshot_age_seconds", "Its age.", (now - snapshot.created_at).total_seconds())


def _gauge(name: str, description: str, value: float) -> Metric:
    return GaugeMetricFamily(f"matchmaker_{name}", description, value)
