"""Blocking and reporting."""

from typing import Any

from django.contrib import messages
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from matchmaker.connect.history import name_known_to, received_by, talked_with
from matchmaker.pages import limits
from matchmaker.pages.access import member_page, other_or_404, page_of
from matchmaker.pages.cards import card
from matchmaker.pages.forms.fields import key_from
from matchmaker.pages.forms.talking import ReportForm
from matchmaker.people.models import Person
from matchmaker.safety import actions

PEOPLE_PER_PAGE = 50
MESSAGES_PER_PAGE = 20


@member_page("GET")
def blocked(request: HttpRequest, member: Person) -> HttpResponse:
    name = name_known_to(member, "target", otherwise=F("target__name"))
    blocks = member.blocks.order_by("-pk").values_list("target__public_id", name)
    return render(request, "pages/blocked.html", {"page": page_of(request, blocks, PEOPLE_PER_PAGE)})


@member_page("GET", "POST")
def block(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    other = other_or_404(member, public_id)
    if request.method != "POST":
        return render(request, "pages/block.html", {"card": card(member, other)})
    actions.block(member, other)
    messages.success(request, "Blocked. You won't see each other again.")
    return redirect("matches")


@member_page("POST")
def unblock(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    limits.CHANGES.spend(member.pk)
    actions.unblock(member, get_object_or_404(member.blocks, target__public_id=public_id).target)
    messages.success(request, "Unblocked.")
    return redirect("blocked")


@member_page("GET")
def whom_to_report(request: HttpRequest, member: Person) -> HttpResponse:
    seats = _talked_with(member).order_by("-conversation__last_message_at", "pk")
    rows = seats.values_list("person__public_id", "known_as", "conversation__created_at")
    return render(request, "pages/whom_to_report.html", {"page": page_of(request, rows, PEOPLE_PER_PAGE)})


@member_page("GET", "POST")
def report(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    """About anybody whom the member may see, or once talked with."""
    seat = _talked_with(member).select_related("person").filter(person__public_id=public_id).first()
    other = seat.person if seat else other_or_404(member, public_id)
    received, text = received_by(member).filter(sender=other).order_by("-pk"), ""
    if "message" in request.GET:
        text = get_object_or_404(received, pk=key_from(request.GET["message"])).text
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        limits.REPORTS.spend(member.pk)
        actions.report(member, other, message_text=text, **form.cleaned_data)
        messages.success(request, "Thank you. The organiser will look into it.")
        return redirect("matches")
    context = {
        "form": form,
        "name": seat.known_as if seat else other.name,
        "text": text,
        "page": page_of(request, received, MESSAGES_PER_PAGE) if seat and not text else None,
        "back": reverse("inbox") if seat else reverse("person", args=[public_id]),
    }
    return render(request, "pages/report.html", context)


def _talked_with(member: Person) -> QuerySet[Any]:
    return talked_with(member).annotate(known_as=name_known_to(member, "person"))
