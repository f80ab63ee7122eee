"""What the loops that Numba compiles have in common."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numba
import numpy as np

from gnn.graph import fingerprint


def compiler(sources: Iterable[Path], **options: Any) -> Callable[[Callable], Any]:
    """A decorator that compiles, and keeps the result for as long as none of the `sources` changes.

    Numba notices a change to a function's own file, but not to what it calls or reads in another. So each
    version of the sources is cached in a folder of its own.
    """
    version = fingerprint("".join(source.read_text("utf-8") for source in sources))
    config: Any = numba.config

    def compiled(function: Callable) -> Any:
        usual = config.CACHE_DIR
        config.CACHE_DIR = str(Path(usual or _HERE / "__pycache__", f"kernels-{version:x}"))
        try:
            return numba.njit(function, cache=True, nogil=True, **options)
        finally:
            config.CACHE_DIR = usual

    return compiled


_HERE = Path(__file__).parent
_SOURCES = ("kernels", "rows", "graph", "stats", "walks", "ridge", "blends", "comparing", "track_record")
kernel = compiler((_HERE / f"{name}.py" for name in _SOURCES), error_model="numpy")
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
