"""What an import left in the database, and where its problems were."""

from matchmaker.people.models import Friendship, Person


def person(external_id):
    return Person.objects.get(external_id=external_id)


def people(field="name"):
    return dict(Person.objects.values_list("external_id", field))


def friendships(field="weight"):
    links = Friendship.objects.values_list("low__external_id", "high__external_id", field)
    return {"-".join(sorted(ends)): value for *ends, value in links}


def places(report):
    return [(problem.file, problem.row, problem.column) for problem in report.problems]
