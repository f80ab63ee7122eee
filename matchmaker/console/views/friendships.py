"""Adding and ending a friendship."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from matchmaker.console.audit import label, record
from matchmaker.console.forms import PersonField
from matchmaker.console.site import page
from matchmaker.people.actions import (
    befriend,
    unfriend,
)
from matchmaker.people.models import Friendship
from matchmaker.safety.models import Block


class FriendshipForm(forms.Form):
    person = PersonField()
    friend = PersonField()

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            two = list(self.cleaned_data.values())
            if two[0] == two[1]:
                raise forms.ValidationError("Name two different people.")
            if Block.between(*two).exists():
                raise forms.ValidationError("These two cannot be friends: there is a block between them.")
        return self.cleaned_data


def add(request: HttpRequest) -> HttpResponse:
    form = FriendshipForm(request.POST or None)
    if form.is_valid():
        one, other = form.cleaned_data.values()
        befriend(one, other)
        record(request, f"Added a friendship with {label(other)}", one)
        messages.success(request, f"{one} and {other} are friends.")
        return redirect("admin:people_friendship_changelist")
    return page(request, "form", "Add a friendship", form=form, submit="Add")


def end(request: HttpRequest, pk: int) -> HttpResponse:
    friendship = get_object_or_404(Friendship.objects.select_related("low", "high"), pk=pk)
    if request.method == "POST":
        unfriend(friendship.low, friendship.high, by_member=False)
        record(request, f"Ended a friendship with {label(friendship.high)}", friendship.low)
        messages.success(request, f"{friendship} are no longer friends.")
        return redirect("admin:people_friendship_changelist")
    lead = f"{friendship} will no longer be friends. An import that lists them makes them friends again."
    return page(request, "form", "End a friendship", lead=lead, submit="End the friendship")
