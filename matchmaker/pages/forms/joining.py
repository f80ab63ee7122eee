"""Sign-up forms. django-allauth checks the address and the password; our actions make the account."""

from datetime import date
from typing import Any

from allauth.account.forms import SignupForm
from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest

from matchmaker.accounts import actions
from matchmaker.connect.mail import can_send_mail
from matchmaker.pages.forms.fields import BirthDate
from matchmaker.people.ages import ADULT
from matchmaker.people.models import Person


class AccountForm(SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)


class OrganiserForm(AccountForm):
    def validate_unique_email(self, value: str) -> str:
        if User.objects.filter(email__iexact=value).exists():
            raise forms.ValidationError("A member already signs in with this address.")
        return value

    def save(self, request: HttpRequest) -> User:
        return actions.appoint_first_organiser(self.cleaned_data["email"], self.cleaned_data["password1"])


class JoinForm(AccountForm):
    birth_date = BirthDate()
    field_order = ["email", "password1", "birth_date"]

    def __init__(self, *args: Any, invited: Person | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.invited = invited
        self.listed: Person | None = None  # somebody imported who has the address that was typed
        if invited and invited.email:
            self.initial["email"] = invited.email

    def clean_email(self) -> str:
        email = super().clean_email()
        if not (self.invited and self.invited.email.lower() == email):
            self.listed = Person.objects.filter(email__iexact=email, user=None).first()
        if self.listed and not can_send_mail():
            raise forms.ValidationError("This address needs a personal invitation. Please ask the organiser.")
        return email

    def clean_birth_date(self) -> date:
        # An imported age may be a year behind; an imported date is exact.
        listed = self.invited
        if listed and listed.age is not None and listed.age + listed.birth_date_is_estimate < ADULT:
            raise forms.ValidationError(
                f"The organiser's list has you as under {ADULT}. Please talk to them."
            )
        return self.cleaned_data["birth_date"]

    def save(self, request: HttpRequest) -> User:
        user = actions.new_user(self.cleaned_data["email"], self.cleaned_data["password1"])
        actions.join(user, self.cleaned_data["birth_date"], self.invited)
        return user


class OrganiserJoinForm(forms.Form):
    birth_date = BirthDate()
