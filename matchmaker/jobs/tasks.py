from matchmaker.celery import app
from matchmaker.jobs import queue, running
from matchmaker.jobs.models import Job


@app.task
def run_job(job_id: int) -> None:
    if running.claim(job_id):
        running.supervise(Job.objects.get(pk=job_id))


@app.task
def sweep_jobs() -> None:
    queue.sweep()
