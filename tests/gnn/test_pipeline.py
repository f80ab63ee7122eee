import json

import numpy as np
import pytest

from gnn.graph import Graph, make_links
from gnn.pipeline import Model, train_model
from gnn.settings import EncoderSettings

QUICK = EncoderSettings(steps=5)


@pytest.mark.parametrize(("size", "pairs"), [(0, []), (1, []), (3, []), (3, [(0, 1), (1, 2)])])
def test_a_tiny_community_is_told_so_and_served(size, pairs, tmp_path):
    graph = Graph.build(list("abc"[:size]), make_links(*np.array(pairs, int).reshape(-1, 2).T))
    model, evaluation = train_model(graph, {}, QUICK)
    assert evaluation.promote
    assert "too small to judge" in evaluation.verdict
    json.dumps(evaluation.figures, allow_nan=False)
    model.save(tmp_path)
    if size:
        found = Model.load(tmp_path).matcher(graph).rank(0, lambda rows: rows > 0, 10)
        assert sorted(found.rows) == list(range(1, size))
