from collections.abc import Callable
from time import perf_counter

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from matchmaker.ops import metrics, views

Handler = Callable[[HttpRequest], HttpResponse]

PROBES = {"/healthz": views.healthz, "/readyz": views.readyz, "/metrics": views.metrics}


def answer_probes(get_response: Handler) -> Handler:
    """Comes first, because probes use plain HTTP and whatever address the machine has."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (probe := PROBES.get(request.path)) is None:
            return get_response(request)
        response = probe(request)
        response["Cache-Control"] = "no-store"
        return response

    return middleware


def time_requests(get_response: Handler) -> Handler:
    if not settings.METRICS_KEY:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        started = perf_counter()
        response = get_response(request)
        # The pattern, not the path, which may hold an id or a token.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        metrics.request_seconds(route, response.status_code).observe(perf_counter() - started)
        return response

    return middleware
