"""GraphML and GEXF. A row's number is the node's or the edge's place among its kind."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import IO, Any
from xml.parsers.expat import ExpatError

import networkx as nx

from matchmaker.transfer.limits import MAX_CELLS, MAX_COLUMNS, MAX_GRAPH_ELEMENTS
from matchmaker.transfer.reading.guards import USE_CSV, XmlGuard
from matchmaker.transfer.reading.table import Table, cell_text
from matchmaker.transfer.report import UnreadableError

# Without a multigraph, networkx would copy the whole graph into a plain one.
READERS: dict[str, Any] = {"graphml": partial(nx.read_graphml, force_multigraph=True), "gexf": nx.read_gexf}


def read_graph(name: str, kind: str, stream: IO[bytes]) -> list[Table]:
    if kind not in ("people", "friendships"):
        raise UnreadableError(f"A graph file holds people and friendships, not {kind}.")
    formats, declared = [], set()

    def visit(tag: str, attributes: dict[str, str]) -> None:
        if tag in READERS:
            formats.append(tag)
        elif tag == "node":  # networkx would invent the node that a mistyped edge names
            declared.add(attributes.get("id"))

    try:
        XmlGuard(MAX_GRAPH_ELEMENTS, visit).scan(stream)
    except (ExpatError, LookupError, ValueError) as error:
        raise UnreadableError(f"The XML is damaged: {error}.") from error
    if not formats:
        raise UnreadableError("This XML is neither GraphML nor GEXF.")
    stream.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = READERS[formats[0]](stream)
    except Exception as error:  # networkx lets through whatever a wrong attribute causes
        raise UnreadableError(f"The graph cannot be read: {error!s:.200}.") from error
    edges = [data | {"source": one, "target": other} for one, other, data in graph.edges(data=True)]
    friendships = _table(f"{name} (edges)", "friendships", edges, graph.graph.get("edge_default", {}))
    if kind == "friendships":
        return [friendships]
    nodes = [data | {"id": node} for node, data in graph.nodes(data=True) if node in declared]
    return [_table(f"{name} (nodes)", "people", nodes, graph.graph.get("node_default", {})), friendships]


def _table(name: str, kind: str, records: Sequence[Mapping[str, Any]], defaults: Mapping[str, Any]) -> Table:
    first = ["id"] if kind == "people" else ["source", "target"]
    headers = list(dict.fromkeys([*first, *defaults, *(key for record in records for key in record)]))
    if len(headers) > MAX_COLUMNS or len(headers) * len(records) > MAX_CELLS:
        raise UnreadableError(f"The graph has too many different attributes. {USE_CSV}")
    rows = ([cell_text(record.get(key, defaults.get(key))) for key in headers] for record in records)
    return Table(name, kind, list(map(str, headers)), enumerate(rows, 1), from_spreadsheet=False)
