"""This process's one `Live`, kept up to date and swapped whole when a new snapshot is published."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from matchmaker.matching.live import Live
from matchmaker.matching.models import Snapshot
from matchmaker.people.changes import current_revision

logger = logging.getLogger(__name__)

# Checking a larger snapshot takes long enough to notice, so the old one serves meanwhile.
LOAD_AT_ONCE_BELOW = 20_000


class Server:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._loader = ThreadPoolExecutor(1)
        self._live: Live | None = None
        self._loading: tuple[Snapshot, Future[Live]] | None = None

    @contextmanager
    def serving(self) -> Iterator[Live]:
        """The arrays as the database has them now. They change between blocks, so keep no view of them."""
        with self._lock:
            revision = current_revision()
            if self._live is None or self._live.revision != revision or self._loading:
                self._follow_newest_snapshot()
            if self._live is None or (self._live.behind and self._live.snapshot is None):
                self._live = Live.from_profiles()
            self._live.catch_up(max(revision, self._live.revision))
            yield self._live

    def forget(self) -> None:
        """Start again from the database, which has been replaced."""
        with self._lock:
            self._live = self._loading = None

    def _follow_newest_snapshot(self) -> None:
        while True:
            if self._loading is None:
                newest = Snapshot.objects.filter(problem="").last()
                if newest is None or (self._live and self._live.snapshot == newest):
                    return
                self._loading = newest, self._loader.submit(Live.load, newest)
            snapshot, loaded = self._loading
            if self._live and snapshot.people >= LOAD_AT_ONCE_BELOW and not loaded.done():
                return
            self._loading = None
            if problem := loaded.exception():
                # A snapshot that was replaced while it loaded has no row left to mark.
                if Snapshot.objects.filter(pk=snapshot.pk).update(problem=str(problem) or repr(problem)):
                    logger.error("%s cannot be loaded: %s", snapshot, problem)
            else:
                self._live = loaded.result()


server = Server()
serving = server.serving
