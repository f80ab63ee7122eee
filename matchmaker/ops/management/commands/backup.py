from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from matchmaker.ops.backup import BackupError, back_up


class Command(BaseCommand):
    help = "Copy the database, photos, models and secret key into one file. The app may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        if file.exists() and not overwrite:
            raise CommandError(f"{file} exists. Choose another name, or add --overwrite.")
        try:
            back_up(file)
        except BackupError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{file} could not be written: {error.strerror or error}.") from error
        size = filesizeformat(file.stat().st_size)
        self.stdout.write(f"Saved {file} ({size}). It holds private messages and the secret key.")
