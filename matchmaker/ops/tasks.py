from django.core.management import call_command

from matchmaker.celery import app
from matchmaker.ops import broker, inspection


@app.task
def tidy_up() -> None:
    broker.forget_delivered()
    call_command("clearsessions")


@app.task
def inspect_folders() -> None:
    inspection.inspect_folders()
