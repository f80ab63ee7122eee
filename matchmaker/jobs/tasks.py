from typing import Any

from celery.signals import worker_shutting_down

from matchmaker.celery import app
from matchmaker.jobs import queue, running, sharing


@app.task
def run_job(job_id: int) -> None:
    running.run_if_free(job_id)


@app.task
def sweep_jobs() -> None:
    queue.sweep()
    sharing.forget_abandoned()


@app.task
def help_with(batch: str) -> None:
    # One call to a message, so that the work spreads over the workers and short tasks get their turn.
    if sharing.do_one(batch):
        sharing.ask_a_worker(batch)


@worker_shutting_down.connect
def stop_jobs(**details: Any) -> None:
    """Celery waits for its tasks before it ends, and a job may take hours."""
    running.stopping.set()
