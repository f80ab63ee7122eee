"""Long lists, a page at a time. A cursor is a key, so a late page is as quick as the first."""

from typing import TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel, Field

MAX_PAGE = 1000

Row = TypeVar("Row", bound=Model)


class PageQuery(BaseModel):
    limit: int = Field(default=100, ge=1, le=MAX_PAGE)
    cursor: str = Field(default="", pattern="^[0-9]{0,18}$", description="The `next` of the page before.")


def page_of(rows: QuerySet[Row], query: PageQuery) -> tuple[list[Row], str | None]:
    found = list(rows.filter(pk__gt=int(query.cursor or 0)).order_by("pk")[: query.limit + 1])
    page = found[: query.limit]
    return page, str(page[-1].pk) if len(found) > len(page) else None
