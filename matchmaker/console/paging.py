from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def paged(request: HttpRequest, rows: QuerySet, size: int = 25) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))
