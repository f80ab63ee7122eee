from itertools import combinations

import networkx
import numpy as np
import pytest

from matchmaker.rounds import pairing
from matchmaker.rounds.pairing import in_order, pair_up


class Table:
    """A scorer that knows every allowed pair's score."""

    def __init__(self, scores):
        self.scores = scores

    def best(self, people, pool, count):
        found = {}
        for person in people:
            own = self.of((person, other) for other in pool)
            found |= {pair: own[pair] for pair in sorted(own, key=own.get, reverse=True)[:count]}
        return found

    def of(self, pairs):
        return {pair: self.scores[pair] for pair in (in_order(*two) for two in pairs) if pair in self.scores}


def community(size, seed, allowed=1.0):
    """Tastes and popularity, so that many people want the same few."""
    rng = np.random.default_rng(seed)
    tastes, appeal = rng.normal(size=(size, 6)), rng.lognormal(0, 0.7, size)
    scores = np.outer(appeal, appeal) / (1 + np.exp(2 - tastes @ tastes.T))
    return {
        pair: scores[pair] / scores.max() for pair in combinations(range(size), 2) if rng.random() < allowed
    }


def exact(scores):
    graph = networkx.Graph()
    graph.add_weighted_edges_from((*pair, score) for pair, score in scores.items())
    return [scores[in_order(*pair)] for pair in networkx.max_weight_matching(graph, maxcardinality=True)]


def members(groups):
    return sorted(sorted(group.people) for group in groups)


def test_the_total_beats_taking_the_best_pair_first():
    scores = {(0, 1): 0.6, (1, 2): 0.9, (2, 3): 0.6, (0, 3): 0.1}
    assert members(pair_up(range(4), Table(scores), trios=False)) == [[0, 1], [2, 3]]


def test_placing_everybody_comes_before_one_fine_pair():
    scores = {(0, 1): 0.01, (1, 2): 0.9, (2, 3): 0.01}
    assert members(pair_up(range(4), Table(scores), trios=False)) == [[0, 1], [2, 3]]


@pytest.mark.parametrize(("size", "allowed"), [(300, 0.2), (80, 1), (61, 0.03)])
def test_a_round_of_up_to_300_reaches_another_librarys_optimum(size, allowed):
    scores = community(size, size, allowed)
    groups, best = pair_up(range(size), Table(scores), trios=False), exact(scores)
    assert len(groups) == len(best)
    assert sum(group.score for group in groups) == pytest.approx(sum(best))


def test_a_round_in_blocks_with_few_candidates_still_places_everybody_once(monkeypatch):
    for name, value in {"LARGEST_BLOCK": 40, "CANDIDATES": 8, "PAIRS_COMPARED": 500}.items():
        monkeypatch.setattr(pairing, name, value)
    scores = community(120, 1, 0.8)
    groups = pair_up(range(120), Table(scores), trios=False)
    assert sorted(person for group in groups for person in group.people) == list(range(120))
    assert all(group.people in scores for group in groups)
    assert sum(group.score for group in groups) > 0.9 * sum(exact(scores))


def test_a_large_round_does_not_give_up_good_pairs_to_place_everybody_in_its_first_pass(monkeypatch):
    monkeypatch.setattr(pairing, "CANDIDATES", 1)
    monkeypatch.setattr(pairing, "PAIRS_COMPARED", 0)
    scores = {(0, 1): 0.2, (1, 2): 0.9, (2, 3): 0.2, (0, 3): 0.1}
    assert members(pair_up(range(4), Table(scores), trios=False)) == [[0, 3], [1, 2]]


def test_a_pair_is_opened_for_two_who_cannot_meet_each_other(monkeypatch):
    monkeypatch.setattr(pairing, "MOST_PASSES", 1)
    table = Table({(0, 1): 0.9, (0, 2): 0.1, (1, 3): 0.1})
    best = table.best
    # The first search misses the weak pairs, as it does in a large round.
    table.best = lambda people, pool, count: {(0, 1): 0.9} if len(people) == 4 else best(people, pool, count)
    assert members(pair_up(range(4), table, trios=False)) == [[0, 2], [1, 3]]


def test_an_odd_person_joins_the_pair_both_of_whom_they_may_meet():
    scores = {(0, 1): 0.9, (2, 3): 0.9, (0, 4): 0.5, (2, 4): 0.1, (3, 4): 0.1}
    assert members(pair_up(range(5), Table(scores), trios=True)) == [[0, 1], [2, 3, 4]]
    assert members(pair_up(range(5), Table(scores), trios=False)) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("size", [0, 1, 3])
def test_people_who_may_meet_nobody_stay_unplaced(size):
    assert pair_up(range(size), Table({}), trios=True) == []
