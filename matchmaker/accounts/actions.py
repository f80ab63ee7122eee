"""Making accounts. Everybody signs in by email; the username is random and never shown."""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import transaction

from matchmaker.people.models import Person, new_public_id


@transaction.atomic
def create_account(
    email: str,
    password: str | None = None,
    *,
    person: Person | None = None,
    organiser: bool = False,
    verified: bool = True,
) -> User:
    """An account for a member, an organiser, or both. Without a password only a link signs it in."""
    email = email.lower()
    user = User.objects.create_user(
        new_public_id(), email, password, is_staff=organiser, is_superuser=organiser
    )
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=verified)
    if person:
        person.user = user
        person.save(update_fields=["user"])
    return user
