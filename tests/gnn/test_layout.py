import numpy as np
import pytest

from gnn import layout as module
from gnn.layout import layout


@pytest.mark.parametrize("anchors", [100, 1500])
def test_circles_lie_apart_and_alike_people_together(anchors, monkeypatch):
    monkeypatch.setattr(module, "ANCHORS", anchors)
    rng = np.random.default_rng(0)
    clique = rng.integers(20, size=1200)
    circles = np.minimum(clique // 3, 5)
    vectors = (rng.normal(size=(20, 16))[clique] + 0.3 * rng.normal(size=(1200, 16))).astype(np.float32)
    points = layout(vectors, circles)
    assert (points.shape, points.dtype, np.abs(points).max()) == ((1200, 2), np.float32, 1)
    nearest = np.argsort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    assert np.array_equal(circles[nearest], circles)
    assert (clique[nearest] == clique).mean() > 0.95
    assert np.array_equal(points, layout(vectors, circles))


@pytest.mark.parametrize("circles", [[], [0], [0, 0], [0, 4, 4], [0] * 50 + [1] * 50])
def test_people_with_the_same_vector_each_get_a_place_of_their_own(circles):
    points = layout(np.ones((len(circles), 4), np.float32), np.array(circles, np.int32))
    assert np.isfinite(points).all()
    assert len(np.unique(points, axis=0)) == len(circles)
