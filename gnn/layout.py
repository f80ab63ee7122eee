"""A flat picture of the embedding space: an island for each circle, with alike people close together.

Points are complex numbers until the very end.
"""

import faiss
import numpy as np

from gnn.circles import circle_centres

ANCHORS = 1500  # of a circle, among whom everybody's nearest are looked for
NEAREST = 8
STRANGERS = 4
ROUNDS = 60
GAP = 1.05  # between two islands' centres, over the sum of their radii


def layout(vectors: np.ndarray, circles: np.ndarray, seed: int = 0) -> np.ndarray:
    """float32 [people, 2], from -1 to 1. An island's area follows its circle's size."""
    if not len(vectors):
        return np.empty((0, 2), np.float32)
    rng = np.random.default_rng(seed)
    _, circles, sizes = np.unique(circles, return_inverse=True, return_counts=True)
    radii = np.sqrt(sizes)
    places = _pack(_flatten(circle_centres(vectors, circles), rng), radii)
    points = np.empty(len(vectors), np.complex64)
    for circle, (place, radius) in enumerate(zip(places, radii, strict=True)):
        members = rng.permutation(np.flatnonzero(circles == circle))
        points[members] = place + radius * _island(vectors[members], rng)
    flat = np.column_stack([points.real, points.imag])
    flat -= (flat.min(axis=0) + flat.max(axis=0)) / 2
    return flat / max(np.abs(flat).max(), np.float32(1e-6))


def _flatten(vectors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The two principal components, at a spread of about one, shaken so that no two points coincide."""
    mean = vectors[:ANCHORS].mean(axis=0)
    sample = vectors[:ANCHORS] - mean
    axes = np.linalg.eigh(sample.T @ sample)[1]
    points = (vectors - mean) @ axes[:, -1] + 1j * ((vectors - mean) @ axes[:, -2])
    return points / (points.std() + 1e-6) + 0.02 * _noise(len(points), rng)


def _island(vectors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Points in the unit disc. As in UMAP, the nearest attract and random others repel."""
    size = len(vectors)
    points = (3 * _flatten(vectors, rng)).astype(np.complex64)
    nearest = faiss.knn(vectors, vectors[:ANCHORS], min(NEAREST, size))[1].T
    for step in np.linspace(1, 0.1, ROUNDS, dtype=np.float32):
        towards = points[nearest] - points
        away = points - points[rng.integers(size, size=(STRANGERS, size))]
        pull = (towards / (1 + np.abs(towards) ** 2 / 8)).mean(axis=0)
        push = (away / (0.3 + np.abs(away) ** 2)).mean(axis=0)
        points += step * (0.5 * pull + 2.5 * push)
    points = points - points.mean() + 0.06 * points.std() * _noise(size, rng)
    # Halfway to an even spread, which leaves clumps visible and no outlier far off.
    reach = np.abs(points)
    even = np.sqrt((np.argsort(np.argsort(reach)) + 0.5) / size)
    return (
        np.exp(1j * np.angle(points)) * (even + np.minimum(reach / (np.quantile(reach, 0.99) + 1e-9), 1)) / 2
    )


def _pack(places: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Draw discs towards the middle from `places`, until they all but touch."""
    places = places * np.linalg.norm(radii) * 2
    wanted = GAP * (radii[:, None] + radii) + 0.02 * np.linalg.norm(radii)
    np.fill_diagonal(wanted, 0)
    for pull in np.concatenate([np.linspace(0.05, 0, 300), np.zeros(100)]):
        apart = places[:, None] - places
        overlap = np.maximum(wanted - np.abs(apart), 0)
        places = places * (1 - pull) + (np.exp(1j * np.angle(apart)) * overlap).sum(axis=1) / 2
    return places


def _noise(size: int, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal(size) + 1j * rng.standard_normal(size)
