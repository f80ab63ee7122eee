import numpy as np

from gnn.graph import Graph, Kind, make_links, trait_key
from gnn.interests import suggest_interests


def suggested(profiles, vectors=None, count=10):
    """For the first person. Each letter is an interest, and everybody else has the same gender."""
    traits = [[(Kind.INTEREST, letter) for letter in own] for own in profiles]
    traits[1:] = [[*own, (Kind.GENDER, "woman")] for own in traits[1:]]
    graph = Graph.build(
        [str(row) for row in range(len(traits))], make_links(np.empty(0), np.empty(0)), traits
    )
    vectors = np.ones((graph.size, 1), np.float32) if vectors is None else np.array(vectors, np.float32)
    names = {trait_key(trait): trait[1] for own in traits for trait in own}
    found = suggest_interests(graph, vectors, 0, np.arange(graph.size), count)
    return "".join(names[key] for key in graph.trait_keys[found])


def test_people_who_share_ones_interests_outvote_more_who_do_not():
    assert suggested(["a", *["ab"] * 3, *["c"] * 9]) == "bc"
    assert suggested(["a", *["ab"] * 3, *["c"] * 9], count=1) == "b"


def test_somebody_with_no_interests_is_offered_those_of_the_nearest():
    assert suggested(["", *"bbbb", *"ccc"], [[1, 0]] + [[0, 1]] * 4 + [[1, 0]] * 3) == "cb"


def test_an_interest_of_one_or_two_people_is_never_offered():
    assert suggested(["a", "abc", "abc", "ab"]) == "b"


def test_somebody_alone_is_offered_nothing():
    assert suggested(["a"]) == suggested([""]) == ""
