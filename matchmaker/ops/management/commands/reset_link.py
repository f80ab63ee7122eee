from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from matchmaker.accounts.links import reset_link


class Command(BaseCommand):
    help = "Print a link that sets a new password, once. For an organiser who is locked out."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="the address that they sign in with")

    def handle(self, email: str, **options: Any) -> None:
        user = User.objects.filter(email=email.strip().lower(), is_active=True).first()
        if user is None:
            organisers = User.objects.filter(is_superuser=True).values_list("email", flat=True)
            raise CommandError(f"Nobody signs in as {email}. Organisers: {', '.join(organisers) or 'none'}.")
        self.stdout.write(reset_link(user))
