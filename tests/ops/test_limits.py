import pkgutil
import re

import pytest
from django.conf import settings
from django.db.models.query_utils import DeferredAttribute

from matchmaker.pages import limits
from matchmaker.safety.rates import DAY, HOUR, MINUTE, Rate
from tests.servers import ROOT

ROWS = re.findall(r"\| ([^|]+) \| `([\w.]+)` \|$", (ROOT / "docs" / "limits.md").read_text(), re.MULTILINE)
PERIODS = {MINUTE: "minute", HOUR: "hour", DAY: "day"}


def spellings(limit):
    match limit:
        case Rate():
            return [f"{limit.count:,} per {PERIODS[limit.seconds]}"]
        case dict():
            return ["; ".join(f"{count:,} {kind}" for kind, count in limit.items())]
        case DeferredAttribute():
            return spellings(limit.field.max_length)
    return [f"{limit:,}", f"{limit / 2**20:,g} MiB", f"{limit / 10**6:,.0f} MB"]


@pytest.mark.parametrize(("stated", "name"), ROWS, ids=[name for _, name in ROWS])
def test_the_docs_state_each_limit_as_the_code_has_it(stated, name):
    limit = pkgutil.resolve_name(f"matchmaker.{name}") if "." in name else getattr(settings, name)
    assert stated in spellings(limit)


def test_the_docs_list_every_rate_of_the_pages():
    rates = {f"pages.limits.{name}" for name, value in vars(limits).items() if isinstance(value, Rate)}
    assert rates <= {name for _, name in ROWS}
