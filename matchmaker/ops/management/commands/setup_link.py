from typing import Any

from django.core.management.base import BaseCommand, CommandError

from matchmaker.accounts.links import organiser_setup_link


class Command(BaseCommand):
    help = "Print the link that creates the organiser's account, as `serve` does on an empty installation."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        link = organiser_setup_link()
        if link is None:
            raise CommandError("There is an organiser already.")
        self.stdout.write(link)
