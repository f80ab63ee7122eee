"""From a request's body to JSON values."""

import json
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

MAX_KEYS = 1000  # of one object; each unknown key becomes an error of its own


class BodyParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        return json.loads(request.body, object_hook=_bounded)


def _bounded(found: dict[str, Any]) -> dict[str, Any]:
    if len(found) > MAX_KEYS:
        raise ValueError(f"An object has at most {MAX_KEYS:,} keys")
    return found
