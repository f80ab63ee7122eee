"""Watching and cancelling any job."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from matchmaker.console.audit import record
from matchmaker.jobs import queue
from matchmaker.jobs.models import Job

HOMES = {
    "invite": "console:invitations",
    "export": "console:transfers",
    "export_matches": "console:transfers",
}


def home_of(job: Job) -> str:
    """The page that tells of a job."""
    if job.kind in ("retrain", "snapshot"):
        return reverse("console:run", args=[job.pk])
    if job.kind == "import":
        return reverse("console:import", args=[job.pk])
    if "round_id" in job.arguments:
        return reverse("console:round", args=[job.arguments["round_id"]])
    return reverse(HOMES.get(job.kind, "console:index"))


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """Polled while a job runs. When it ends, the page around it loads again to show what came of it."""
    job = get_object_or_404(Job, pk=pk)
    return (
        HttpResponseClientRefresh()
        if job.finished
        else render(request, "console/parts/job.html", {"job": job})
    )


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    if not job.finished:
        queue.cancel(job)
        record(request, "Cancelled a job", job)
    return redirect(home_of(job))


def download(request: HttpRequest, pk: int) -> FileResponse:
    job = get_object_or_404(Job, pk=pk, state=Job.State.DONE, result__has_key="file")
    if not default_storage.exists(job.result["file"]):
        raise Http404
    record(request, f"Downloaded {job.result['name']}", job)
    return FileResponse(
        default_storage.open(job.result["file"]), as_attachment=True, filename=job.result["name"]
    )
