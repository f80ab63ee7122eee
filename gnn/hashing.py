"""Chance that repeats: numbers that look random and depend only on their seeds."""

import numpy as np


def scramble(keys: np.ndarray) -> np.ndarray:
    """64 random bits for each uint64 key, by the finaliser of SplitMix64."""
    keys = (keys ^ (keys >> 30)) * 0xBF58476D1CE4E5B9
    keys = (keys ^ (keys >> 27)) * 0x94D049BB133111EB
    return keys ^ (keys >> 31)


def uniform(keys: np.ndarray) -> np.ndarray:
    """A number in [0, 1) for each uint64 key."""
    return (scramble(keys) >> 11) / 2**53
