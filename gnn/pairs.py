"""What the ranker knows about a pair. No feature depends on who else is eligible or shortlisted."""

from typing import NamedTuple

import numpy as np

from gnn import walks
from gnn.comparing import compare_friends, compare_traits
from gnn.graph import Graph
from gnn.stats import CLUSTERING, FIRST_DAY, LAST_DAY, TRAIT_NORM, scratch

NEAREST_FRIENDS = 16  # whose vectors are compared with each candidate's


class Feature(NamedTuple):
    name: str
    unit: float  # the ranker reads log(1 + value / unit)
    prior: float = 0  # its weight before anything is learned
    shown: bool = False  # to the organiser


FEATURES = (
    Feature("embedding similarity", 1, 6, shown=True),
    Feature("mutual friends", 1, shown=True),
    Feature("Adamic-Adar", 0.2),
    Feature("resource allocation", 0.02, 0.5),
    Feature("mutual friends in one circle", 0.1),
    Feature("mutual friends outside the circle", 0.01),
    Feature("close mutual friends", 0.2, 0.7, shown=True),
    Feature("recent mutual friends", 0.02, 0.1),
    Feature("like-minded mutual friends", 0.02),
    Feature("friends of the best friends of friends", 0.01),
    Feature("friends among lookalikes", 0.02, 0.2, shown=True),
    Feature("their friends", 1, 0.1, shown=True),
    Feature("newness of their last friendship", 0.02, 0.1),
    Feature("newness of their last few friendships", 0.02),
    Feature("three-step paths", 1, shown=True),
    Feature("three-step paths, normalised", 0.005, 0.2),
    Feature("three-step walk", 0.001),
    Feature("three-step paths in one circle", 0.1),
    Feature("three-step paths outside the circle", 0.01),
    Feature("recent three-step paths", 0.02),
    Feature("their friends' profile similarity", 0.05),
    Feature("their friends' friends among lookalikes", 0.02),
    Feature("their friend's most mutual friends", 1),
    Feature("their friend's best resource allocation", 0.01),
    Feature("their friend's best profile similarity", 0.1),
    Feature("their friendships made very lately", 0.1),
    Feature("their friendships made lately", 0.3, 0.2, shown=True),
    Feature("shared interests", 3, shown=True),
    Feature("same gender", 1, shown=True),
    Feature("same occupation", 2, 0.2, shown=True),
    Feature("same school", 2, 0.3, shown=True),
    Feature("same city", 2, 0.6, shown=True),
    Feature("same answers", 2, shown=True),
    Feature("profile similarity", 0.1, 1.2, shown=True),
    Feature("profile similarity with the asker's friends", 0.05, 0.2),
    Feature("age gap", 5, -0.8, shown=True),
    Feature("age unknown", 1, -1),
    Feature("similarity to the asker's friends", 1),
    Feature("similarity to the asker's nearest friend", 1),
    Feature("their clustering", 0.1),
    Feature("their profile size", 5),
    Feature("newness of their first friendship", 0.02),
    Feature("asker's friends", 1),
    Feature("asker's clustering", 0.1),
    Feature("asker's profile size", 5),
    Feature("asker has no friends", 1),
    Feature("asker's best mutual friends", 1),
    Feature("asker's best resource allocation", 0.02),
    Feature("asker's best profile similarity", 0.1),
    Feature("asker's best lookalike friendships", 0.02),
    Feature("newness of the asker's last friendship", 0.02),
)
COLUMN = {feature.name: column for column, feature in enumerate(FEATURES)}
UNITS = np.array([feature.unit for feature in FEATURES], np.float32)

_OWN = [
    walks.MUTUAL, walks.ADAMIC, walks.RESOURCE, walks.TIGHT, walks.LOOSE, walks.CLOSE, walks.RECENT,
    walks.KINDRED, walks.THREE_STEPS, walks.VIA_LOOKALIKES, walks.DEGREE, walks.ACTIVE, walks.BUSY,
]  # fmt: skip
_TOTAL = [
    walks.MUTUAL, walks.SPREAD, walks.ONWARD, walks.TIGHT, walks.LOOSE, walks.RECENT, walks.PROFILE,
    walks.VIA_LOOKALIKES,
]  # fmt: skip
_MOST = [walks.MUTUAL, walks.SPREAD, walks.PROFILE]


def scaled(features: np.ndarray) -> np.ndarray:
    return np.log1p(features / UNITS)


class Surroundings:
    """One person's view of the community: whom the walks reach, and the features of any pair."""

    def __init__(self, graph: Graph, vectors: np.ndarray, stats: np.ndarray, person: int) -> None:
        self.graph, self.vectors, self.stats, self.person = graph, vectors, stats, int(person)
        crowd = int(graph.seeds[person]) % (graph.size + walks.CROWD) - walks.CROWD
        crowd = max(0, min(crowd + walks.CROWD // 2, graph.size - walks.CROWD))
        self.now, self.span = _clock(stats[crowd : crowd + walks.CROWD, LAST_DAY])
        self._slots = scratch("slots", graph.size, np.int32)
        blank = scratch("table", walks.MOST_REACHED * walks.COLUMNS, np.float32)
        blank = blank[: walks.MOST_REACHED * walks.COLUMNS]
        self.rows, self.table = walks.walk(
            graph, stats, self.person, crowd, self.now, self.span, self._slots, blank
        )

    def features(self, others: np.ndarray) -> np.ndarray:
        """float32 [others, FEATURES], unscaled."""
        graph, stats, person = self.graph, self.stats, self.person
        own, total, most, activity = compare_friends(
            graph, self.rows, self.table, others, self.now, self.span, self._slots
        )
        own[:, walks.DEGREE] = np.maximum(graph.friends.lengths(others), 1)
        total[:, [walks.PROFILE, walks.VIA_LOOKALIKES]] /= own[:, [walks.DEGREE]]
        blank = scratch("traits", 2 * len(graph.trait_keys), np.float32)
        traits = compare_traits(graph, stats, person, others, blank)
        gap = np.abs(graph.ages[others] - graph.ages[person])
        friends = graph.friends.row(person)["row"]
        sample = friends[:: len(friends) // NEAREST_FRIENDS + 1] if len(friends) else [person]
        similar = self.vectors[np.r_[person, sample]] @ self.vectors[others].T
        np.maximum(similar, -0.5, out=similar)
        theirs, best = stats[others], self.table.max(axis=0)
        first = (self.span / (self.span + np.maximum(self.now - theirs[:, FIRST_DAY], 0))) ** 2
        asker = [
            len(friends), stats[person, CLUSTERING], stats[person, TRAIT_NORM], not len(friends),
            best[walks.MUTUAL], best[walks.RESOURCE], best[walks.PROFILE], best[walks.VIA_LOOKALIKES],
            (self.span / (self.span + max(self.now - stats[person, LAST_DAY], 0))) ** 2,
        ]  # fmt: skip
        return np.column_stack([
            similar[0], own[:, _OWN], total[:, _TOTAL], most[:, _MOST], activity, traits,
            np.nan_to_num(gap), np.isnan(gap), similar[1:].mean(axis=0), similar[1:].max(axis=0),
            theirs[:, CLUSTERING], theirs[:, TRAIT_NORM], first,
            np.broadcast_to(np.array(asker, np.float32), (len(others), len(asker))),
        ])  # fmt: skip


def _clock(last_days: np.ndarray) -> tuple[float, float]:
    """Today, and how many days count as lately, by when people last made a friend.

    Taken from the community itself, so that a model outlives a change of pace, and from quantiles, so that
    a mistyped year changes nothing.
    """
    days = np.sort(last_days[last_days > -np.inf])
    if not len(days):
        return 0.0, 1.0
    now = float(days[int(0.99 * (len(days) - 1))])
    return now, max(now - float(days[int(0.7 * len(days))]), 1.0)
