"""Blocking and reporting."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from matchmaker.connect.inbox import seats_of
from matchmaker.pages import limits
from matchmaker.pages.access import member_page, other_or_404
from matchmaker.pages.cards import card
from matchmaker.pages.forms.fields import key_from
from matchmaker.pages.forms.talking import ReportForm
from matchmaker.people.models import Person
from matchmaker.safety import actions

PEOPLE_PER_PAGE = 50


@member_page("GET")
def blocked(request: HttpRequest, member: Person) -> HttpResponse:
    blocks = member.blocks.order_by("-pk").values_list("target__public_id", "target__name")
    page = Paginator(blocks, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "pages/blocked.html", {"page": page})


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


@member_page("GET", "POST")
def report(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    other, text = other_or_404(member, public_id), ""
    if "message" in request.GET:
        readable = other.messages.filter(conversation__in=seats_of(member).values("conversation"))
        text = get_object_or_404(readable, pk=key_from(request.GET["message"])).text
    form = ReportForm(request.POST or None)
    if not form.is_valid():
        return render(request, "pages/report.html", {"form": form, "card": card(member, other), "text": text})
    limits.REPORTS.spend(member.pk)
    actions.report(member, other, message_text=text, **form.cleaned_data)
    messages.success(request, "Thank you. The organiser will look into it.")
    return redirect("matches")
