"""What the console's forms share."""

from typing import Any

from django import forms

from matchmaker.people.models import Community, Person, Purpose

SEPARATOR = " · "


def purposes() -> list[tuple[str, Any]]:
    """The purposes that the community has turned on."""
    dating = Community.get().dating_enabled
    return [choice for choice in Purpose.choices if dating or choice[0] != Purpose.DATES]


def as_choice(person: Person) -> str:
    """A person as `PersonField` offers them."""
    return f"{str(person).replace(SEPARATOR, ' ')}{SEPARATOR}{person.external_id}"


class PersonField(forms.CharField):
    """A person by id, email or whole name. The page offers names as they are typed."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {
            "data-people": True,
            "list": "people",
            "autocomplete": "off",
            "placeholder": "Name, email or id",
        }

    def clean(self, value: Any) -> Person | None:
        if not (text := super().clean(value)):
            return None
        if picked := Person.objects.filter(external_id=text.partition(SEPARATOR)[2]).first():
            return picked
        for field in ("external_id", "email__iexact", "name__iexact"):
            found = Person.objects.filter(**{field: text})[:2]
            if len(found) > 1:
                raise forms.ValidationError(f"Several people are called “{text}”. Pick one from the list.")
            if found:
                return found[0]
        raise forms.ValidationError(f"Nobody has the name, email or id “{text}”.")
