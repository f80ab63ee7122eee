"""The community's name, switches and questions."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from matchmaker.console import actions
from matchmaker.console.audit import record
from matchmaker.console.site import page
from matchmaker.people.models import Community, Question
from matchmaker.people.text import distinct, fold
from matchmaker.transfer.limits import MAX_ANSWER_LENGTH, MAX_CHOICES


class CommunityForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = ["name", "dating_enabled", "open_signup"]
        help_texts = {
            "dating_enabled": "Members may look for dates too. Both people must have chosen it.",
            "open_signup": "Otherwise people need an invitation or the community link.",
        }


class QuestionForm(forms.ModelForm):
    choices = forms.CharField(
        label="Answers to choose from", help_text="One on each line.", widget=forms.Textarea({"rows": 5})
    )

    class Meta:
        model = Question
        fields = ["text", "choices"]
        labels = {"text": "Question"}

    def clean_choices(self) -> list[str]:
        choices = distinct(self.cleaned_data["choices"].splitlines())
        if not 2 <= len(choices) <= MAX_CHOICES or max(map(len, choices)) > MAX_ANSWER_LENGTH:
            raise forms.ValidationError(
                f"Give 2 to {MAX_CHOICES} answers of up to {MAX_ANSWER_LENGTH} characters."
            )
        removed = set(self.instance.choices) - set(choices)
        in_use = set(map(fold, actions.choices_in_use(self.instance))) if removed else set()
        if needed := sorted(choice for choice in removed if fold(choice) in in_use):
            raise forms.ValidationError(f"Members have chosen these, so they must stay: {', '.join(needed)}.")
        return choices


def settings(request: HttpRequest) -> HttpResponse:
    form = CommunityForm(request.POST or None, instance=Community.get())
    if form.is_valid():
        if changes := [f"{name} = {form.cleaned_data[name]}" for name in form.changed_data]:
            record(request, f"Changed the settings: {', '.join(changes)}", form.save())
        messages.success(request, "Saved.")
        return redirect("console:settings")
    return page(request, "settings", "Settings", form=form, questions=Question.objects.all())


def add_question(request: HttpRequest) -> HttpResponse:
    form = QuestionForm(request.POST or None, initial={"choices": ""})
    if form.is_valid():
        record(request, "Added a question", actions.add_question(**form.cleaned_data))
        return redirect("console:settings")
    return page(request, "form", "Add a question", form=form, submit="Add")


def edit_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=pk)
    form = QuestionForm(
        request.POST or None, instance=question, initial={"choices": "\n".join(question.choices)}
    )
    if form.is_valid():
        record(request, "Edited a question", form.save())
        return redirect("console:settings")
    return page(request, "form", "Edit a question", form=form, submit="Save")


@require_POST
def remove_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=pk)
    record(request, "Removed a question", question)
    actions.remove_question(question)
    return redirect("console:settings")
