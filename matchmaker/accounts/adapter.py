"""Fits django-allauth in: its mail goes through the outbox, and its links use the public URL."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from matchmaker.connect import mail
from matchmaker.connect.models import Mail
from matchmaker.people.actions import update_profile
from matchmaker.people.models import Community, Person


class Adapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": Community.get().name, "domain": urlsplit(settings.PUBLIC_URL).netloc}
        message = self.render_mail(template_prefix, email, {"email": email, "current_site": site} | context)
        person = Person.objects.filter(user__email=email.lower()).first()  # so that it goes when they do
        mail.post([Mail(person=person, to=email, subject=message.subject, body=message.body)])

    def format_email_subject(self, subject: str) -> str:
        return f"{Community.get()}: {subject}"

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """A new address reaches the profile too, unless the organiser lists the member under another."""
        user = email_address.user
        person = Person.objects.filter(user=user, email__iexact=user.email).first()
        confirmed = super().confirm_email(request, email_address)
        if confirmed and person and person.email.lower() != email_address.email:
            update_profile(person, by_member=True, email=email_address.email)
        return confirmed

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """The demo's accounts have no password to ask for."""
        return self.request.user.has_usable_password() and super().is_reauthentication_required(**kwargs)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _public(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: object) -> str:
        return _public(super().get_email_confirmation_url(request, emailconfirmation))


def _public(url: str) -> str:
    return settings.PUBLIC_URL + urlsplit(url).path
