"""Interests that a person may want to add, predicted from the people around them."""

import numpy as np

from gnn.graph import Graph, Kind

VOTERS = 200  # how many of the nearest people to ask
FEWEST_VOTES = 3  # a suggestion must not give away one person's interest


def suggest_interests(
    graph: Graph, vectors: np.ndarray, person: int, nearest: np.ndarray, count: int
) -> np.ndarray:
    """Up to `count` trait numbers, best first: interests only, and none that `person` has.

    `nearest` are the rows of the VOTERS people nearest to them in the embedding space, friends included.
    Each votes for their own interests, with more say the nearer they are and the more the two share.
    """
    voters = np.setdiff1d(nearest, person).astype(np.int32)
    owners, traits = graph.traits.gather(voters)
    interest = graph.trait_kinds[traits] == Kind.INTEREST
    owners, traits = owners[interest], traits[interest]
    shared = np.isin(traits, graph.traits.row(person))

    rarity = np.log((graph.size + 1) / graph.holders.lengths(traits))
    common = np.bincount(owners, rarity * shared, len(voters))
    overlap = common / np.sqrt(np.bincount(owners, rarity, len(voters)) + 1)
    say = (overlap / (overlap.max(initial=0) + 1e-9) + 0.05) ** 2 * np.exp(
        4 * vectors[voters] @ vectors[person]
    )

    offered, places, votes = np.unique(traits[~shared], return_inverse=True, return_counts=True)
    best = np.argsort(-np.bincount(places, say[owners[~shared]]), kind="stable")
    return offered[best[votes[best] >= FEWEST_VOTES][:count]]
