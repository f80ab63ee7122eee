from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from matchmaker.api.models import REQUESTS_PER_MINUTE, ApiKey


class Command(BaseCommand):
    help = "Make a key for the API. The key is the last line printed."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what the key is for")
        parser.add_argument("--write", action="store_true", help="let the key change the community")
        parser.add_argument(
            "--rate",
            type=int,
            default=REQUESTS_PER_MINUTE,
            metavar="N",
            help="requests a minute (%(default)s)",
        )

    def handle(self, *, name: str, write: bool, rate: int, **options: Any) -> None:
        try:
            ApiKey(name=name, requests_per_minute=rate).clean_fields(exclude=["prefix", "digest"])
        except ValidationError as error:
            field, messages = next(iter(error.message_dict.items()))
            raise CommandError(f"{field}: {messages[0]}") from error
        _, key = ApiKey.issue(name, can_write=write, requests_per_minute=rate)
        self.stdout.write(f"A {'read-write' if write else 'read-only'} key. It cannot be shown again:")
        self.stdout.write(key)
