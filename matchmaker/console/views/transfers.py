"""Importing, from upload through preview to the end, and exporting."""

from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from matchmaker.console import files, transfers
from matchmaker.console.audit import organiser, record
from matchmaker.console.site import page
from matchmaker.jobs import queue
from matchmaker.jobs.models import Job
from matchmaker.transfer.limits import MAX_FILE_BYTES, MEGABYTE
from matchmaker.transfer.report import COUNTS

DATE_ORDERS = {
    "": "As the other dates show",
    "True": "Day first: 1 February",
    "False": "Month first: January 2",
}
ENCODINGS = {
    "": "UTF-8",
    "utf-16": "Excel's Unicode text",
    "cp1252": "Western European",
    "mac_roman": "Western European, old Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


class UploadForm(forms.Form):
    people = forms.FileField(
        required=False, help_text="A member list, a form's answers, a graph, or an export from here."
    )
    friendships = forms.FileField(required=False, help_text="Who knows whom: two people on each row.")
    reactions = forms.FileField(required=False, help_text="Likes and passes from another app.")
    blocks = forms.FileField(required=False, help_text="People who must be kept apart.")

    def clean(self) -> dict[str, Any]:
        given = {kind: file for kind, file in self.cleaned_data.items() if file}
        if not (given or self.errors):
            raise forms.ValidationError("Choose at least one file.")
        if any(file.size > MAX_FILE_BYTES for file in given.values()):
            raise forms.ValidationError(f"A file can be {MAX_FILE_BYTES // MEGABYTE:,} MB at most.")
        return given


class OptionsForm(forms.Form):
    visible = forms.BooleanField(
        required=False,
        label="These people have agreed to be shown",
        help_text="Otherwise each stays hidden until they accept an invitation.",
    )
    day_first = forms.NullBooleanField(
        label="How to read 01/02/2024", required=False, widget=forms.Select(choices=list(DATE_ORDERS.items()))
    )
    encoding = forms.ChoiceField(
        label="Encoding of text files",
        choices={code: f"{name} ({code})" if code else name for code, name in ENCODINGS.items()},
        required=False,
        help_text="After a change, check the accents in the samples.",
    )


class MappingForm(forms.Form):
    """A choice for each of one file's columns."""

    def __init__(self, data: Any, kind: str, upload: transfers.Upload, found: dict[str, Any]) -> None:
        super().__init__(data, prefix=kind)
        self.file_name, self.headers = upload["name"], found["headers"]
        mapping = found["mapping"] | upload["mapping"]
        for number, header in enumerate(self.headers):
            choices = dict(found["choices"])
            choices.setdefault(found["mapping"][header], "The question that it names")
            self.fields[str(number)] = forms.ChoiceField(
                label=header,
                choices=choices,
                initial=mapping[header],
                required=False,
                help_text=" · ".join(filter(None, found["samples"][header])),
            )

    def mapping(self) -> dict[str, str]:
        return dict(zip(self.headers, self.cleaned_data.values(), strict=True))


def overview(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        uploads = {
            kind: transfers.Upload(
                stored=files.store(file, Path(file.name).suffix), name=file.name, mapping={}
            )
            for kind, file in form.cleaned_data.items()
        }
        return redirect("console:import", transfers.start_import(uploads, {}, organiser(request)).pk)
    return page(
        request,
        "transfers",
        "Import and export",
        form=form,
        last_import=Job.objects.filter(kind="import").first(),
        job=Job.objects.filter(kind="export").first(),
    )


def review(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind="import")
    if "next" in job.result:
        return redirect("console:import", job.result["next"])
    uploads, report = job.arguments["uploads"], job.result.get("report", {})
    data = request.POST if request.method == "POST" and job.finished and not report.get("applied") else None
    options = OptionsForm(data, initial=job.arguments["options"])
    mappings = {
        kind: MappingForm(data, kind, uploads[kind], found)
        for kind, found in job.result.get("columns", {}).items()
    }
    if all(form.is_valid() for form in (options, *mappings.values())):
        changed = any(form.has_changed() for form in (options, *mappings.values()))
        # Only what the organiser has seen previewed is written.
        write = "write" in request.POST and report.get("ok", False) and not changed
        for kind, form in mappings.items():
            if "encoding" in options.changed_data:  # the headers may now read differently
                uploads[kind]["mapping"] = {}
            elif form.has_changed():
                uploads[kind]["mapping"] = form.mapping()
        following = transfers.start_import(
            uploads, options.cleaned_data, organiser(request), write=write, after=job
        )
        if write:
            record(request, f"Imported {', '.join(upload['name'] for upload in uploads.values())}", following)
        elif "write" in request.POST:
            messages.warning(
                request, "You changed a choice, so here is a new preview. Nothing is imported yet."
            )
        return redirect("console:import", following.pk)
    counts = {
        kind: {
            COUNTS[name]: count for name, count in counted.items() if count or name in ("added", "changed")
        }
        for kind, counted in report.get("counts", {}).items()
        if any(counted.values())
    }
    return page(
        request,
        "import",
        "Import",
        job=job,
        report=report,
        counts=counts,
        options=options,
        mappings=mappings.values(),
    )


@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    transfers.discard_import(get_object_or_404(Job, pk=pk, kind="import"))
    return redirect("console:transfers")


@require_POST
def export(request: HttpRequest, form: str) -> HttpResponse:
    record(
        request,
        "Exported the community",
        queue.start("export", lock="export", requested_by=organiser(request), form=form),
    )
    return redirect("console:transfers")
