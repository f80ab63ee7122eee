"""A cursor lists who has been shown, so pages neither repeat nor skip people when the ranking shifts."""

import base64

import numpy as np

MAX_DEPTH = 1000  # a list ends after this many people, which keeps a cursor within a URL's length
TOKEN = np.dtype("<u4")


class CursorError(ValueError):
    pass


def encode(tokens: np.ndarray) -> str:
    return base64.urlsafe_b64encode(tokens.astype(TOKEN).tobytes()).decode().rstrip("=")


def decode(cursor: str) -> np.ndarray:
    try:
        tokens = np.frombuffer(
            base64.b64decode(cursor + "=" * (-len(cursor) % 4), b"-_", validate=True), TOKEN
        )
    except ValueError as error:
        raise CursorError("This is not a cursor from an earlier page.") from error
    if len(tokens) >= MAX_DEPTH:
        raise CursorError(f"A list ends after {MAX_DEPTH} people.")
    return tokens
