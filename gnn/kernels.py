"""What the loops that Numba compiles have in common."""

import os
import threading
from pathlib import Path

import numba
import numpy as np

from gnn.graph import fingerprint

# Numba notices a change to a function's own file, but not to what it calls in another. So each version of
# these files is cached in a folder of its own.
_HERE = Path(__file__).parent
_SOURCES = ("kernels", "graph", "stats", "walks", "comparing", "track_record")
_VERSION = fingerprint("".join((_HERE / f"{name}.py").read_text("utf-8") for name in _SOURCES))
_CACHES = Path(os.environ.get("NUMBA_CACHE_DIR") or _HERE / "__pycache__")
numba.config.CACHE_DIR = str(_CACHES / f"kernels-{_VERSION:x}")  # type: ignore[attr-defined]

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")
_scratch = threading.local()


def scratch(name: str, size: int, dtype: type) -> np.ndarray:
    """This thread's array of at least `size` zeros. A kernel that writes in it clears it again."""
    array = getattr(_scratch, name, None)
    if array is None or len(array) < size:
        array = np.zeros(size + size // 4 + 64, dtype)
        setattr(_scratch, name, array)
    return array


@kernel
def stride(length: int, most: int) -> int:
    """The step that visits at most `most` of `length` items, evenly."""
    return max(1, (length + most - 1) // most)
