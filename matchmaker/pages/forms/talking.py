"""What members write to, or about, each other."""

from django import forms

from matchmaker.connect.models import MAX_MESSAGE_LENGTH
from matchmaker.pages.forms.fields import Line, Paragraphs
from matchmaker.safety.models import MAX_REPORT_LENGTH, Report

LARGEST_KEY = 2**63 - 1


class MessageForm(forms.Form):
    text = Paragraphs(max_length=MAX_MESSAGE_LENGTH, error_messages={"required": "Write something first."})


class NameSearchForm(forms.Form):
    name = Line(min_length=2, max_length=100)


class ReportForm(forms.Form):
    reason = forms.ChoiceField(label="What is wrong?", choices=Report.Reason, widget=forms.RadioSelect)
    details = Paragraphs(label="Anything else we should know", max_length=MAX_REPORT_LENGTH, required=False)
    and_block = forms.BooleanField(label="Block them too", initial=True, required=False)


def key_from(text: str | None) -> int | None:
    """A row's key from a query string, or None if that is not one."""
    try:
        return forms.IntegerField(min_value=0, max_value=LARGEST_KEY).clean(text)
    except forms.ValidationError:
        return None
