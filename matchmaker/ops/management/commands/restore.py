from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from matchmaker.ops.backup import BackupError
from matchmaker.ops.restore import restore
from matchmaker.people.models import Person


class Command(BaseCommand):
    help = "Bring back a backup, into SQLite or PostgreSQL. The app must be stopped."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the community that is here")

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        try:
            restore(file, overwrite=overwrite)
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write(f"Restored {Person.objects.count():,} people from {file}.")
