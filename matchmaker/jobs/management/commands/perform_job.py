from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from matchmaker.jobs.models import Job
from matchmaker.jobs.running import perform


class Command(BaseCommand):
    help = "Do the work of a claimed job. Workers run this; people do not need to."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job_id", type=int)

    def handle(self, job_id: int, **options: Any) -> None:
        perform(Job.objects.get(pk=job_id, state=Job.State.RUNNING))
