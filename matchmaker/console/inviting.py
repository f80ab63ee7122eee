"""The job that invites people in bulk."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from matchmaker.accounts import links
from matchmaker.accounts.models import Link
from matchmaker.console import files
from matchmaker.jobs.models import Job
from matchmaker.people.models import Person
from matchmaker.transfer.spreadsheets import write_csv

INVITED_AT_ONCE = 500


def invitable(*, again: bool) -> QuerySet[Person]:
    """People without an account; unless `again`, only those who hold no invitation that still works."""
    people = Person.objects.filter(user=None, suspended=False)
    working = Link.objects.filter(
        person=OuterRef("pk"), email=OuterRef("email"), expires_at__gt=timezone.now()
    )
    return people if again else people.filter(~Exists(working))


def invite(job: Job, by_mail: bool, again: bool) -> None:
    people = invitable(again=again)
    pks = list((people.exclude(email="") if by_mail else people).order_by("pk").values_list("pk", flat=True))

    def batches() -> Iterator[QuerySet[Person]]:
        for start in range(0, len(pks), INVITED_AT_ONCE):
            job.report("Making invitations", start / len(pks))
            yield Person.objects.filter(pk__in=pks[start : start + INVITED_AT_ONCE]).order_by("pk")

    if by_mail:
        for batch in batches():
            links.send_invitations(batch)
    else:
        rows = (
            (person.external_id, person.name, person.email, link)
            for batch in batches()
            for person, link in links.invite(batch).items()
        )
        with files.spreadsheet(job, "invitations.csv") as file:
            write_csv(file, ("id", "name", "email", "link"), rows)
    job.report("Done", 1, invited=len(pks))
