"""Placing as many people as possible, in the pairs whose mutual scores add up to the most."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import rustworkx
from scipy.cluster.hierarchy import DisjointSet

CANDIDATES = 20  # for each person in a large round
PAIRS_COMPARED = 100_000  # a smaller round has more each, up to everybody
LARGEST_BLOCK = 5000  # people in one weighted matching, whose time grows with their square
MOST_PASSES = 12
WHOLE = 10**9  # the matching takes whole numbers

Two = tuple[int, int]
Scores = dict[Two, float]


class Scorer(Protocol):
    """Gives the mutual scores of pairs who may meet, keyed `in_order`, and leaves the others out."""

    def best(self, people: Sequence[int], pool: Sequence[int], count: int) -> Scores:
        """Each of `people` with their `count` best in `pool`."""

    def of(self, pairs: Iterable[Two]) -> Scores: ...


class Group(NamedTuple):
    people: tuple[int, ...]
    score: float  # of a trio, the mean of its three pairs


def in_order(one: int, other: int) -> Two:
    return (one, other) if one < other else (other, one)


def pair_up(people: Sequence[int], scorer: Scorer, *, trios: bool) -> list[Group]:
    """The groups, best first. Whoever is in none cannot be placed."""
    pairs: Scores = {}
    waiting = list(people)
    # Many people want the same few, so those who are left look again among themselves.
    for _ in range(MOST_PASSES):
        count = _candidates(len(waiting))
        # Among a few candidates each, placing everybody would force poor pairs that a later pass avoids.
        found = best_matching(scorer.best(waiting, waiting, count), place_most=count >= len(waiting))
        pairs |= found
        waiting = _left(waiting, found)
        if not found or len(waiting) < 2:
            break
    for _ in range(MOST_PASSES):
        if len(waiting) < 2 or (rearranged := _make_room(waiting, pairs, scorer)) == pairs:
            break
        pairs, waiting = rearranged, _left(people, rearranged)
    groups = {pair: Group(pair, score) for pair, score in pairs.items()}
    if trios and waiting:
        groups |= _trios(waiting, pairs, scorer)
    return sorted(groups.values(), key=lambda group: (-group.score, group.people))


def best_matching(scores: Scores, *, place_most: bool = True) -> Scores:
    """Pairs that share nobody, with the highest total. With `place_most`, their number comes first."""
    chosen = {}
    for block in _blocks(scores):
        graph = rustworkx.PyGraph()
        people = sorted({person for pair in block for person in pair})
        node = dict(zip(people, graph.add_nodes_from(people), strict=True))
        graph.add_edges_from(
            [(node[one], node[other], round(scores[one, other] * WHOLE)) for one, other in block]
        )
        for ends in rustworkx.max_weight_matching(graph, max_cardinality=place_most, weight_fn=int):
            pair = in_order(people[ends[0]], people[ends[1]])
            chosen[pair] = scores[pair]
    return chosen


def _blocks(scores: Scores) -> Iterable[list[Two]]:
    """Join people along the best pairs first, so that the pairs between blocks are the ones least missed."""
    joined = DisjointSet(person for pair in scores for person in pair)
    for one, other in sorted(scores, key=scores.__getitem__, reverse=True):
        if joined.subset_size(one) + joined.subset_size(other) <= LARGEST_BLOCK:
            joined.merge(one, other)
    blocks: dict[int, list[Two]] = {}
    for one, other in scores:
        if joined.connected(one, other):
            blocks.setdefault(joined[one], []).append((one, other))
    return blocks.values()


def _make_room(waiting: list[int], pairs: Scores, scorer: Scorer) -> Scores:
    """Open the pairs of those whom the waiting could meet, in case another arrangement places more."""
    pair_of = _pair_of(pairs)
    wanted = scorer.best(waiting, list(pair_of), CANDIDATES)
    opened = {pair_of[person] for pair in wanted for person in pair if person in pair_of}
    freed = sorted(person for pair in opened for person in pair)
    before = {pair: pairs[pair] for pair in opened}
    after = best_matching(scorer.best(freed, freed, _candidates(len(freed))) | wanted | before)
    if len(after) <= len(before):
        return pairs
    return {pair: score for pair, score in pairs.items() if pair not in opened} | after


def _trios(waiting: list[int], pairs: Scores, scorer: Scorer) -> dict[Two, Group]:
    """Each of the waiting joins a pair both of whom they may meet, the best such trio first."""
    pair_of = _pair_of(pairs)
    wanted = scorer.best(waiting, list(pair_of), _candidates(len(waiting) + len(pair_of)))
    options = {
        (one, pair_of[other]) for pair in wanted for one, other in (pair, pair[::-1]) if other in pair_of
    }
    scores = scorer.of((person, other) for person, pair in options for other in pair)
    possible = []
    for person, pair in options:
        sides = [in_order(person, other) for other in pair]
        if all(side in scores for side in sides):
            possible.append((sum(scores[side] for side in sides), person, pair))
    trios, placed = {}, set()
    for gain, person, pair in sorted(possible, reverse=True):
        if person not in placed and pair not in trios:
            trios[pair] = Group((*pair, person), (gain + pairs[pair]) / 3)
            placed.add(person)
    return trios


def _candidates(people: int) -> int:
    return max(CANDIDATES, min(people, PAIRS_COMPARED // max(people, 1)))


def _pair_of(pairs: Iterable[Two]) -> dict[int, Two]:
    return {person: pair for pair in pairs for person in pair}


def _left(people: Iterable[int], pairs: Iterable[Two]) -> list[int]:
    placed = _pair_of(pairs)
    return [person for person in people if person not in placed]
