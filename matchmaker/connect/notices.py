"""Telling a member that something happened, in the app and by email."""

from django.conf import settings
from django.core.signing import Signer
from django.db.models import QuerySet
from django.template.loader import render_to_string

from matchmaker.connect import mail
from matchmaker.connect.models import Conversation, Mail, Notice
from matchmaker.people.models import Community, Person
from matchmaker.safety.rates import HOUR, Rate, TooFastError
from matchmaker.safety.visibility import sees

MAILS_TO_ONE_MEMBER = Rate("emails", 20, HOUR)

unsubscribe_signer = Signer(salt="unsubscribe")


def notify(
    person: Person,
    kind: Notice.Kind,
    *,
    about: Person,
    conversation: Conversation | None = None,
) -> Notice:
    """The same notice twice is one notice and one email."""
    notice, is_new = Notice.objects.get_or_create(
        person=person, kind=kind, about=about, conversation=conversation
    )
    if is_new:
        mail_news(
            person, str(notice), f"/messages/{conversation.public_id}/" if conversation else "/notices/"
        )
    return notice


def mail_news(person: Person, news: str, path: str) -> None:
    """An inbox is less private than the app, so the mail names nobody and quotes nothing."""
    if not (mail.can_send_mail() and person.wants_mail and person.visible and person.user):
        return
    try:
        MAILS_TO_ONE_MEMBER.spend(person.pk)
    except TooFastError:
        return  # the news is still in the app
    community = Community.get()
    unsubscribe_url = f"{settings.PUBLIC_URL}/unsubscribe/{unsubscribe_signer.sign(person.public_id)}/"
    context = {"news": news, "community": community, "link": settings.PUBLIC_URL + path}
    body = render_to_string("mail/news.txt", context | {"unsubscribe_url": unsubscribe_url})
    subject = f"{community}: {news}"
    mail.post(
        [
            Mail(
                person=person,
                to=person.user.email,
                subject=subject,
                body=body,
                unsubscribe_url=unsubscribe_url,
            )
        ]
    )


def notices_for(person: Person) -> QuerySet[Notice]:
    return person.notices.filter(sees(person, "about")).order_by("-pk")


def mark_notices_read(person: Person) -> None:
    person.notices.filter(read=False).update(read=True)
