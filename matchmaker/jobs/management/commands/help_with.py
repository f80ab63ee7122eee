from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from matchmaker.jobs.sharing import do_one


class Command(BaseCommand):
    help = "Work through a batch of shared calls. Exports and rounds run this; people do not need to."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("batch")

    def handle(self, batch: str, **options: Any) -> None:
        while do_one(batch):
            pass
