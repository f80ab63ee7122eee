"""The cache that rate limits are counted in, which all processes share.

It is not the database, where counting a read would have to wait for a long import's write lock.
"""

import sqlite3
from collections.abc import Callable
from functools import cached_property
from time import monotonic
from typing import Any

from diskcache import DjangoCache
from django.conf import settings
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

REDIS_OPTIONS = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5, "retry": Retry(NoBackoff(), 0)}
REDIS_REST_SECONDS = 10


def _forwarded(method: str) -> Callable[..., Any]:
    def call(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        if self.redis and monotonic() >= self.redis_rests_until:
            try:
                return getattr(self.redis, method)(*args, **kwargs)
            except RedisError:
                self.redis_rests_until = monotonic() + REDIS_REST_SECONDS
        try:
            return getattr(self.disk, method)(*args, **kwargs)
        except sqlite3.OperationalError:  # the disk is full, which must not stop reading
            return getattr(self.memory, method)(*args, **kwargs)

    return call


class SharedCache(BaseCache):
    """Redis if there is one. Without it, or while it is down, each machine counts on its own disk."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        url = settings.REDIS_URL
        self.redis = RedisCache(url, params | {"OPTIONS": REDIS_OPTIONS}) if url else None
        self.redis_rests_until = 0.0
        self.memory, self.params = LocMemCache("shared", params), params

    @cached_property
    def disk(self) -> DjangoCache:
        return DjangoCache(settings.HOME / "cache", self.params | {"SHARDS": 1, "DATABASE_TIMEOUT": 1})

    add = _forwarded("add")
    get = _forwarded("get")
    set = _forwarded("set")
    incr = _forwarded("incr")
    touch = _forwarded("touch")
    delete = _forwarded("delete")
