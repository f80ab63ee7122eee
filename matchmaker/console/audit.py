"""The trail of what organisers do."""

from django.contrib.auth.models import User
from django.db.models import Model
from django.http import HttpRequest

from matchmaker.console.models import AuditEntry
from matchmaker.people.models import Person


def organiser(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def label(subject: Model) -> str:
    """People go by number, so that a deleted account leaves no name in the trail."""
    return f"Person {subject.pk}" if isinstance(subject, Person) else str(subject)


def record(request: HttpRequest, action: str, subject: Model | None = None) -> None:
    AuditEntry.objects.create(
        organiser=organiser(request).email,
        action=action,
        subject=label(subject) if subject else "",
        person_id=subject.pk if isinstance(subject, Person) else None,
    )
