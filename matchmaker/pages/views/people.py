"""Somebody else's profile, and what can be done about them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from matchmaker.connect import actions as connect
from matchmaker.connect.inbox import may_talk, seats_of
from matchmaker.connect.models import Conversation, Match
from matchmaker.matching.eligibility import Objection
from matchmaker.matching.pairs import objections_to, reasons_for
from matchmaker.pages import limits
from matchmaker.pages.access import member_page, other_or_404, purposes_of
from matchmaker.pages.cards import card, photo_url
from matchmaker.pages.connection import connection, shared_interests
from matchmaker.pages.forms.talking import ReportForm, key_from
from matchmaker.pages.views.friends import ties
from matchmaker.people.models import Pair, Person, Question
from matchmaker.safety import actions as safety


@member_page("GET")
def person(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    if public_id == member.public_id:
        return redirect("me")
    other, purposes = other_or_404(member, public_id), purposes_of(request, member)
    purpose = request.GET["purpose"] if request.GET.get("purpose") in purposes else purposes[0]
    context = about(member, other) | {
        "me": card(member, member),
        "reasons": reasons_for(member, other),
        "connection": connection(member, other),
        "shared": shared_interests(member, other),
        "purpose": purpose,
        "state": _reaction_state(member, other, purpose),
        "tie": ties(member, [other])[0],
        "may_talk": may_talk(member, other),
        "may_unmatch": may_unmatch(member, other),
    }
    return render(request, "pages/person.html", context)


def about(viewer: Person, person: Person) -> dict[str, Any]:
    """A full profile, less what is withheld."""
    return {
        "card": card(viewer, person),
        "bio": person.bio,
        "interests": person.interests,
        "photos": [photo_url(person, key, "large") for key in person.photos],
        "answers": [
            (question.text, person.answers[question.key])
            for question in Question.objects.all()
            if person.answers.get(question.key) and person.shows(f"answer:{question.key}")
        ],
    }


def may_react(member: Person, other: Person, purpose: str) -> bool:
    """Only to somebody in one's own list, or trying would tell who is open to dating."""
    return not objections_to(member, other, purpose) & ~Objection.REACTED


def may_unmatch(member: Person, other: Person) -> bool:
    pair = Pair.of(member, other)
    return (
        Match.objects.filter(**pair).exists() or Conversation.objects.filter(**pair, introduced=True).exists()
    )


def _reaction_state(member: Person, other: Person, purpose: str) -> str:
    if Match.objects.filter(**Pair.of(member, other), purpose=purpose).exists():
        return "matched"
    if reaction := member.reactions.filter(target=other, purpose=purpose).first():
        return "like" if reaction.liked else "pass"
    return "open" if may_react(member, other, purpose) else ""


@member_page("GET", "POST")
def unmatch(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    other = other_or_404(member, public_id)
    if request.method != "POST":
        return render(request, "pages/unmatch.html", {"card": card(member, other)})
    limits.CHANGES.spend(member.pk)
    connect.unmatch(member, other)
    messages.success(request, f"You and {other} are no longer matched.")
    return redirect("inbox")


@member_page("GET", "POST")
def block(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    other = other_or_404(member, public_id)
    if request.method != "POST":
        return render(request, "pages/block.html", {"card": card(member, other)})
    safety.block(member, other)
    messages.success(request, "Blocked. You won't see each other again.")
    return redirect("matches")


@member_page("POST")
def unblock(request: HttpRequest, member: Person, public_id: str) -> HttpResponse:
    limits.CHANGES.spend(member.pk)
    safety.unblock(member, get_object_or_404(member.blocks, target__public_id=public_id).target)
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
    safety.report(member, other, message_text=text, **form.cleaned_data)
    messages.success(request, "Thank you. The organiser will look into it.")
    return redirect("matches")
