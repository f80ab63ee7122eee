"""What a load balancer and Prometheus ask."""

import functools

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare

from matchmaker.ops import metrics as prometheus
from matchmaker.ops.schema import is_migrated
from matchmaker.people.changes import current_revision


def healthz(request: HttpRequest) -> HttpResponse:
    """The process answers. It asks nothing of other services, whose outage a restart would not mend."""
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> HttpResponse:
    """Requests can be served. That takes the database, but neither the broker nor a model."""
    try:
        if not _migrated():
            _migrated.cache_clear()
            return JsonResponse({"status": "migrations are pending"}, status=503)
        current_revision()
    except DatabaseError:
        return JsonResponse({"status": "the database is unreachable"}, status=503)
    return JsonResponse({"status": "ok"})


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_KEY:
        return JsonResponse({"status": "metrics are off until MATCHMAKER_METRICS_KEY is set"}, status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_KEY}"):
        return JsonResponse({"status": "wrong key"}, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(prometheus.report(), content_type=prometheus.CONTENT_TYPE)


_migrated = functools.cache(is_migrated)
