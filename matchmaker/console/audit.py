"""The trail of what organisers do, in the admin's own log."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model
from django.http import HttpRequest

from matchmaker.people.models import Person


def organiser(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def label(subject: Model) -> str:
    """People go by number, so that a deleted account leaves no name in the trail."""
    return f"Person {subject.pk}" if isinstance(subject, Person) else str(subject)[:200]


def record(request: HttpRequest, did: str, subject: Model | None = None) -> None:
    LogEntry.objects.create(
        user=organiser(request),
        action_flag=CHANGE,
        change_message=did,
        content_type=ContentType.objects.get_for_model(subject) if subject else None,
        object_id=str(subject.pk) if subject else None,
        object_repr=label(subject) if subject else "",
    )
