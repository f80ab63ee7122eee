"""The outbox. Mail is a row first, so it outlasts a broker or a mail server that is down."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone

from matchmaker.connect.models import Mail
from matchmaker.jobs.queue import send_on_commit
from matchmaker.people.text import tidy

logger = logging.getLogger(__name__)

MAILS_PER_TASK = 50  # so that other short tasks get their turn during a large mailing
FIRST_RETRY = timedelta(minutes=5)  # then twice as long each time
MAX_ATTEMPTS = 10


def can_send_mail() -> bool:
    return bool(settings.EMAIL_URL)


def post(mails: Iterable[Mail]) -> None:
    if can_send_mail() and Mail.objects.bulk_create(mails, batch_size=1000):
        _wake_a_worker()


def send_due() -> None:
    """The newest go first, so that a password reset does not wait behind a thousand invitations."""
    due = list(Mail.objects.filter(due_at__lte=timezone.now()).order_by("-due_at")[:MAILS_PER_TASK])
    if not (due and can_send_mail()):
        return
    try:
        with get_connection() as connection:
            for mail in filter(_claim, due):
                _send(mail, connection)
    except OSError as error:
        logger.warning("The mail server is unreachable (%s); mail waits for the next sweep.", error)
        return
    if len(due) == MAILS_PER_TASK:
        _wake_a_worker()


def _wake_a_worker() -> None:
    send_on_commit("matchmaker.connect.tasks.send_mail")


def _claim(mail: Mail) -> bool:
    """Only one worker wins. Should it die, the mail falls due again by itself."""
    retry_at = timezone.now() + FIRST_RETRY * 2**mail.attempts
    unclaimed = Mail.objects.filter(pk=mail.pk, attempts=mail.attempts)
    return bool(unclaimed.update(attempts=mail.attempts + 1, due_at=retry_at))


def _send(mail: Mail, connection: BaseEmailBackend) -> None:
    message = EmailMessage(tidy(mail.subject), mail.body, to=[mail.to], connection=connection)
    if mail.unsubscribe_url:  # RFC 8058
        message.extra_headers = {
            "List-Unsubscribe": f"<{mail.unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
    try:
        message.send()
    except (OSError, ValueError) as error:
        logger.warning("%s was refused with %s.", mail, type(error).__name__)
        if mail.attempts + 1 < MAX_ATTEMPTS:
            return
    mail.delete()
