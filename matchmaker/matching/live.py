"""A snapshot with its overlay: what one process makes matches from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from gnn.index import Index
from gnn.matcher import Matcher
from gnn.ranker import Ranker
from gnn.stand_ins import profile_vectors, stand_in_vector
from gnn.stats import describe
from matchmaker.matching import folders
from matchmaker.matching.directory import UNREAD, Directory
from matchmaker.matching.models import Embedding, Snapshot
from matchmaker.matching.reading import read_people
from matchmaker.matching.tables import Tables
from matchmaker.people.changes import current_revision
from matchmaker.people.models import Departure, Person

# A request reads at most this many changed people. After a larger import it relies on `freshen`.
CATCH_UP_LIMIT = 5000


@dataclass
class Live:
    directory: Directory
    index: Index
    ranker: Ranker
    revision: int  # of the clock, when the feed was last read
    snapshot: Snapshot | None = None  # None while there is no model, and vectors come from profiles
    behind: bool = False
    _last_read: tuple[int, int] = field(init=False)  # the feed's position: a revision and a primary key

    def __post_init__(self) -> None:
        self._last_read = (self.revision, 0)

    @classmethod
    def build(cls, directory: Directory, revision: int, vectors: np.ndarray, ranker: Ranker) -> Self:
        tables = directory.tables
        tables["vectors"], tables["stats"] = vectors, describe(directory.graph)
        tables["embedded_revision"][:] = tables["revision"]
        return cls(directory, Index.build(vectors), ranker, revision)

    @classmethod
    def from_profiles(cls) -> Self:
        directory, revision = read_everybody()
        return cls.build(directory, revision, profile_vectors(directory.graph), Ranker.prior())

    def save(self, folder: Path) -> None:
        self.directory.tables.save(folder)
        self.index.save(folder)
        self.ranker.save(folder)

    @classmethod
    def load(cls, snapshot: Snapshot) -> Self:
        folder = folders.fetch(snapshot.folder)
        directory = Directory(Tables.load(folder))
        return cls(directory, Index.load(folder), Ranker.load(folder), snapshot.revision, snapshot)

    @property
    def model_version(self) -> int | None:
        return self.snapshot.model_version if self.snapshot else None

    @property
    def matcher(self) -> Matcher:
        tables = self.directory.tables
        return Matcher(self.directory.graph, tables["vectors"], tables["stats"], self.index, self.ranker)

    def catch_up(self, revision: int) -> None:
        """Read what has changed since the last call; `revision` is the clock, read beforehand."""
        if revision == self.revision and not self.behind:
            return
        feed = Person.objects.order_by("revision", "pk").values_list("revision", "pk")
        at, after = self._last_read
        changed = list(feed.filter(revision=at, pk__gt=after)[:CATCH_UP_LIMIT]) if self.behind else []
        changed += feed.filter(revision__gt=at)[: CATCH_UP_LIMIT - len(changed)]
        gone = Departure.objects.filter(revision__gt=self.revision).values_list("person_id", flat=True)
        self._read_vectors()
        self._reread([*(pk for _, pk in changed), *gone])
        self._last_read = changed[-1] if changed else self._last_read
        self.revision, self.behind = revision, len(changed) == CATCH_UP_LIMIT

    def catch_up_fully(self) -> None:
        """For bulk work, which makes no fresh check."""
        while self.behind:
            self.catch_up(self.revision)

    def freshen(self, pks: Iterable[int], people: Mapping[int, Person]) -> bool:
        """The fresh check: reread those whom the database shows changed or gone. True if there are any."""
        pks = list(pks)
        rows = self.directory.rows(pks)
        known = zip(
            pks, self.directory.tables["revision"][rows].tolist(), self.directory.visible[rows], strict=True
        )
        stale = [
            pk
            for pk, revision, visible in known
            if pk not in people or people[pk].revision > revision or people[pk].visible != visible
        ]
        self._reread(stale)
        return bool(stale)

    def _reread(self, pks: list[int]) -> None:
        for start in range(0, len(pks), CATCH_UP_LIMIT):
            rows = read_people(self.directory, pks[start : start + CATCH_UP_LIMIT])
            graph, tables = self.directory.graph, self.directory.tables
            tables["stats"][rows] = describe(graph, rows)
            if self.snapshot is None:
                self._move(rows, profile_vectors(graph, rows))
                continue
            waiting = rows[tables["embedded_revision"][rows] == UNREAD]
            tables["vectors"][waiting] = 0
            for row in waiting.tolist():
                tables["vectors"][row] = stand_in_vector(graph, tables["vectors"], row)
            self.index.mark_moved(waiting)

    def _read_vectors(self) -> None:
        if self.snapshot is None:
            return
        newer = Embedding.objects.filter(snapshot=self.snapshot, revision__gt=self.revision)
        if found := list(newer.values_list("person", "person_revision", "vector", "nearest_row")):
            pks, revisions, vectors, nearest = zip(*found, strict=True)
            rows = self.directory.rows(pks)
            self._move(rows, np.frombuffer(b"".join(vectors), np.float32).reshape(len(rows), -1))
            tables = self.directory.tables
            tables["embedded_revision"][rows] = revisions
            for name in ("circles", "map"):
                tables[name][rows] = tables[name][list(nearest)]

    def _move(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        self.directory.tables["vectors"][rows] = vectors
        self.index.mark_moved(rows)


def read_everybody() -> tuple[Directory, int]:
    """Everybody, and a revision from which to replay: what changes during the read is simply read again."""
    revision, directory = current_revision(), Directory()
    read_people(directory)
    return directory, revision
