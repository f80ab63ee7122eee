"""Chance that repeats: numbers that look random and depend only on their seeds."""

import numpy as np


def uniform(keys: np.ndarray) -> np.ndarray:
    """A number in [0, 1) for each uint64 key, by the finaliser of SplitMix64."""
    keys = (keys ^ (keys >> 30)) * 0xBF58476D1CE4E5B9
    keys = (keys ^ (keys >> 27)) * 0x94D049BB133111EB
    return ((keys ^ (keys >> 31)) >> 11) / 2**53
