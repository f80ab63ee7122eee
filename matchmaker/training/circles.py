"""Adding circles, their names and the map to a snapshot."""

import numpy as np

from gnn.circles import distinctive_interests, find_circles
from gnn.layout import layout
from matchmaker.matching.directory import Directory
from matchmaker.matching.reasons import listed

NAMING_INTERESTS = 3


def add_circles(directory: Directory) -> None:
    graph, tables = directory.graph, directory.tables
    circles = find_circles(graph, tables["vectors"])
    tables["circles"], tables["map"] = circles, layout(tables["vectors"], circles)
    # Members see names and sizes, so hidden people count towards neither.
    shown = np.where(directory.visible, circles, -1)
    names = [
        listed(directory.vocabulary.labels(traits)) if len(traits) else f"Circle {number}"
        for number, traits in enumerate(distinctive_interests(graph, shown, NAMING_INTERESTS), 1)
    ]
    tables["circle_sizes"] = np.bincount(shown[shown >= 0])
    tables.add_lists("circle_names", np.uint8)
    tables.append_texts("circle_names", names)
