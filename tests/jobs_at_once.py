from unittest.mock import patch

from matchmaker.jobs import running
from matchmaker.jobs.models import Job


def do_queued_jobs():
    """Be the worker, in the test's own process and transaction. Returns the last job, as it ended."""
    job = None
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("pk"):
        assert running.claim(job.pk)
        job.refresh_from_db()
        with patch.object(running, "close_old_connections"):  # which would end the test's transaction
            running.perform(job)
        job.refresh_from_db()
    return job
