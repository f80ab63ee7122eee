"""Rate limits, for pages and the API alike."""

import math
from contextlib import suppress
from dataclasses import dataclass
from time import time

from django.core.cache import cache

MINUTE, HOUR, DAY = 60, 60 * 60, 24 * 60 * 60


class TooFastError(Exception):
    def __init__(self, rate: "Rate", retry_after: int) -> None:
        super().__init__(f"Too many {rate.of}. Try again in {retry_after} seconds.")
        self.rate, self.retry_after = rate, retry_after


@dataclass(frozen=True)
class Rate:
    """At most `count` of something in each window of `seconds`."""

    of: str  # a plural noun
    count: int
    seconds: int

    def spend(self, who: object) -> None:
        """Count one for `who`, such as a primary key. Raises `TooFastError` past the limit."""
        window, elapsed = divmod(time(), self.seconds)
        key = f"rate:{self.of.replace(' ', '-')}:{who}:{window:.0f}"
        try:
            used = cache.incr(key)
        except ValueError:  # the first in this window, unless another process adds it sooner
            if not cache.add(key, used := 1, 2 * self.seconds):
                with suppress(ValueError):  # a full disk has not kept it
                    used = cache.incr(key)
        if used > self.count:
            raise TooFastError(self, math.ceil(self.seconds - elapsed))
