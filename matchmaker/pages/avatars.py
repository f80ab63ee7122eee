"""A small paper creature for everybody without a photo. It follows from a random id, so it says nothing."""

import math
from random import Random

from django.template.loader import render_to_string

# Sky, backdrop, body, trim and cheeks.
PALETTES = [
    ("#fbd9b5", "#f7c491", "#ec6a4a", "#2f6f62", "#f79a7c"),
    ("#cfe3d4", "#b5d3be", "#f4b23e", "#c9472f", "#f08f4e"),
    ("#f9d3cf", "#f4b9b4", "#5fa892", "#e0563c", "#f3b5a0"),
    ("#dcd5ee", "#c8bee4", "#f58f6c", "#5b4a94", "#ec6a4a"),
    ("#fbe7a9", "#f6d67c", "#7f9fdc", "#d4533a", "#f0b3c4"),
    ("#c9dfee", "#aecde4", "#f3909c", "#2c5a85", "#e76a80"),
    ("#2f6f62", "#3c8072", "#f9c9a8", "#f4b23e", "#f4a085"),
    ("#e9765a", "#ee8b71", "#fde8c8", "#5c2a3d", "#f9bda0"),
    ("#5c3a58", "#6e4969", "#f6c25b", "#f3909c", "#f29a55"),
    ("#f3e4cf", "#ead3b4", "#b79ae0", "#3c8072", "#e9b0e0"),
    ("#f4b23e", "#f7c364", "#fff3df", "#c9472f", "#fbc9b0"),
    ("#34557f", "#426592", "#a9d6bd", "#f9c9a8", "#f6c1b0"),
    ("#e4ebc4", "#d3dea4", "#ef8657", "#4c6b35", "#f9b58c"),
    ("#f3a6a0", "#f6b9b3", "#ffe08f", "#34557f", "#fbb47e"),
]


def _scalloped(lobes: int, radius: float, bulge: float) -> str:
    """A ring of round lobes whose top is near the other bodies' tops."""
    corners = [
        (100 + radius * math.sin(angle), 122 - radius * math.cos(angle))
        for angle in (2 * math.pi * (lobe + 0.5) / lobes for lobe in range(lobes + 1))
    ]
    arc = bulge * math.dist(*corners[:2])
    return "M{:.1f} {:.1f}".format(*corners[0]) + "".join(
        f"A{arc:.1f} {arc:.1f} 0 0 1 {x:.1f} {y:.1f}" for x, y in corners[1:]
    )


# On a canvas of 200, each has its top at about (100, 62) and room for a face around (100, 112).
BODIES = [
    "M46 230V116a54 54 0 0 1 108 0V230z",
    "M100 62a66 66 0 1 0 .1 0z",
    "M42 230V96q0-34 34-34h48q34 0 34 34V230z",
    "M100 62c34 0 44 34 58 70s22 98-58 98-72-62-58-98 24-70 58-70z",
    "M100 62c30-2 66 14 68 56s-8 112-68 112-70-66-66-108 30-58 66-60z",
    "M46 230V72q0-24 19-10l11 7q24-10 48 0l11-7q19-14 19 10V230z",
    "M44 230V116q0-18 9-31a17 17 0 1 1 25-19q22-8 44 0a17 17 0 1 1 25 19q9 13 9 31V230z",
    _scalloped(9, 52, 0.56),
    _scalloped(14, 57, 0.6),
    _scalloped(6, 46, 0.54),
]


def avatar(seed: str) -> str:
    """An SVG picture."""
    dice = Random(seed)
    sky, backdrop, body, trim, blush = dice.choice(PALETTES)
    return render_to_string(
        "pages/avatar.svg",
        {
            "sky": sky,
            "backdrop": backdrop,
            "body": body,
            "trim": trim,
            "blush": blush,
            "outline": dice.choice(BODIES),
            "scene": dice.choice(["sun", "hills", "rings", "dots", "waves"]),
            "top": dice.choice(["sprout", "bobble", "tuft", "beret", "flower", ""]),
            "eyes": dice.choice(["dots", "dots", "wide", "happy", "calm", "wink", "glasses"]),
            "mouth": dice.choice(["smile", "small", "grin", "smirk"]),
            "tilt": dice.randint(-8, 8),
            "glance": dice.randint(-7, 7),
        },
    )
