from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from matchmaker.celery import app


class Command(BaseCommand):
    help = "Run Celery beat, which queues the periodic tasks. `serve` starts this."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        app.start(["--quiet", "beat", f"--schedule={settings.HOME / 'schedule'}"])
