import subprocess
import sys

import numpy as np
import pytest

from gnn.graph import Graph, Kind, Reactions, make_links
from gnn.index import Index, distances
from gnn.matcher import Matcher, describe, profile_vectors
from gnn.ranker import Ranker


def community(size, links_each=4, seed=0):
    rng = np.random.default_rng(seed)
    pairs = np.unique(np.sort(rng.integers(size, size=(size * links_each, 2)), axis=1), axis=0)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    traits = [[(Kind.INTEREST, str(n)) for n in rng.integers(50, size=4)] for _ in range(size)]
    return Graph.build([str(n) for n in range(size)], make_links(*pairs.T), traits, rng.uniform(18, 70, size))


def untrained(graph):
    vectors = profile_vectors(graph)
    return Matcher(graph, vectors, describe(graph), Index.build(vectors), Ranker.prior())


@pytest.mark.parametrize("order", ["best", "distance"])
@pytest.mark.parametrize("every", [1, 7, 700])
def test_the_list_is_full_of_eligible_people_and_a_shorter_one_is_its_start(order, every):
    matcher = untrained(community(5000))
    long, short = (
        matcher.rank(0, lambda rows: (rows % every == 0) & (rows > 0), n, order=order) for n in (100, 10)
    )
    assert len(set(long.rows)) == min(100, 4999 // every)
    assert (long.rows % every == 0).all()
    assert short.rows.tolist() == long.rows[:10].tolist()
    assert (np.diff(long.scores) < 0).all()
    assert 0 < long.scores[-1] < long.scores[0] < 1


def test_a_radius_is_a_hard_inclusive_bound():
    matcher = untrained(community(500))
    apart = distances(matcher.vectors[0], matcher.vectors, np.arange(500))
    radius = float(np.sort(apart)[30])
    found = matcher.rank(0, lambda rows: rows > 0, 100, radius=radius)
    assert sorted(found.rows) == np.flatnonzero(apart <= radius)[1:].tolist()


def test_serving_needs_no_training_library():
    check = "import sys, gnn.matcher; assert not {'torch', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_somebody_who_liked_the_asker_comes_first():
    matcher = untrained(community(500))
    tenth = matcher.rank(0, lambda rows: rows > 0, 10).rows[-1:]
    reactions = Reactions.build(tenth, np.array([0]), np.array([True]), 500)
    assert matcher.rank(0, lambda rows: rows > 0, 10, reactions=reactions).rows[0] == tenth[0]
