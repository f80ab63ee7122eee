"""Fits django-allauth in: its mail goes through the outbox, and its links use the public URL."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from matchmaker.connect import mail
from matchmaker.connect.models import Mail
from matchmaker.people.models import Community, Person


class Adapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": Community.get().name, "domain": urlsplit(settings.PUBLIC_URL).netloc}
        message = self.render_mail(template_prefix, email, {"email": email, "current_site": site} | context)
        person = Person.objects.filter(user__email=email.lower()).first()  # so that it goes when they do
        mail.post([Mail(person=person, to=email, subject=message.subject, body=message.body)])

    def format_email_subject(self, subject: str) -> str:
        return f"{Community.get()}: {subject}"

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _public(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: object) -> str:
        return _public(super().get_email_confirmation_url(request, emailconfirmation))


def _public(url: str) -> str:
    return settings.PUBLIC_URL + urlsplit(url).path
