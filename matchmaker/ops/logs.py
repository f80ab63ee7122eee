"""Logs without secrets or members' words."""

import logging
import re

from django.db import Error as DatabaseError
from django.urls import Resolver404, resolve

SHORTEST_TOKEN = 8


class Discreet(logging.Formatter):
    """Leaves out what a request's address holds, and the values that a database error quotes."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        error = record.exc_info[1] if record.exc_info else None
        for quoted in _quoted_by_database(error):
            text = text.replace(quoted, "")
        path = getattr(getattr(record, "request", None), "path", None)
        return _without_path(text, path) if path else text


def _without_path(text: str, path: str) -> str:
    """An invitation, a reset link or an unsubscribe link is as good as a password."""
    try:
        match = resolve(path)
    except Resolver404:
        return text.replace(path, "(an unknown address)") if path.count("/") > 1 else text
    text = text.replace(path, f"/{match.route}")
    for value in map(str, (*match.args, *match.kwargs.values())):
        if len(value) >= SHORTEST_TOKEN:
            text = text.replace(value, "...")
    return text


def _quoted_by_database(error: BaseException | None) -> list[str]:
    """PostgreSQL follows an error's first line with details, such as the whole row that it refused."""
    found, seen = [], set()
    while error and id(error) not in seen:
        seen.add(id(error))
        if isinstance(error, DatabaseError):
            found += re.findall(r"(?s)\n(?:DETAIL|CONTEXT|LINE \d+):.*", str(error))
        error = error.__cause__ or error.__context__
    return found
